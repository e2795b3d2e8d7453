package fabric

import "hwsim/hwmodel"

// Reason says what a packet, or the source of a group, spends its time on. docs/diagnosis.md describes each.
type Reason string

// Time in which nothing is held back.
const (
	Sending  Reason = "sending"
	Idle     Reason = "idle" // an open loop has nothing to send
	Pipeline Reason = "pipeline"
	Wire     Reason = "wire"
	Tail     Reason = "tail" // the flits after the first arrive
)

// Waits at a source.
const (
	InFlight       Reason = "in flight" // a closed loop or a phase has sent all that it may
	SourceQueue    Reason = "source queue"
	EarlierPackets Reason = "earlier packets"
	Posting        Reason = "posting"
	Execution      Reason = "execution unit"
	Tokens         Reason = "tokens"
	Rate           Reason = "rate"
	Slots          Reason = "slots"
	Grant          Reason = "grant"
	Booking        Reason = "booked time"
	Throttle       Reason = "throttle"
)

// Waits for a link, at a source or in a switch.
const (
	BusyLink   Reason = "busy link"
	Credits    Reason = "credits"
	BusyInput  Reason = "busy input"
	Matching   Reason = "matching"
	HeadOfLine Reason = "head of line"
)

var (
	holdReasons = [...]Reason{
		hwmodel.Ready: BusyLink, hwmodel.NoCredits: Credits, hwmodel.AwaitsGrant: Grant,
		hwmodel.AwaitsBooking: Booking, hwmodel.Throttled: Throttle, hwmodel.AwaitsDone: InFlight,
	}
	stallReasons = [...]Reason{
		hwmodel.OutputBusy: BusyLink, hwmodel.OutputDry: Credits, hwmodel.InputBusy: BusyInput,
		hwmodel.Unmatched: Matching, hwmodel.HeadOfLine: HeadOfLine,
	}
)

// headReason tells why a NIC has not taken the request of a queue pair whose message is due.
func (f *Fabric) headReason(n *node, pair int) Reason {
	switch seen, s := n.host.AllRequests()[pair].Created, n.shaper; {
	case s == nil:
	case seen == hwmodel.Never && f.config.Rates: // the flow awaits its rate
		return Rate
	case seen > f.now:
		return Posting
	case s.pieces[pair].Created != hwmodel.Never: // the NIC sees it
	case s.Rests(f.now, pair):
		return Execution
	case s.Gaps[pair] != 0:
		return Rate
	case s.Paced(pair):
		return Tokens
	}
	if n.nic.Full() {
		return Slots
	}
	return SourceQueue
}
