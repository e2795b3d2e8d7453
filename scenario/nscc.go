package scenario

import (
	"math"
	"math/bits"

	"hwsim/hwmodel"
)

// NSCC is the table [nic.nscc].
type NSCC struct {
	Queue int `toml:"queue" range:"1 1e8" unit:"flits"`
	Full  int `toml:"full" range:"1 1e8" unit:"flits"`

	RoundTrip   int     `toml:"round_trip" range:"1 1e6" unit:"cycles"`
	Target      int     `toml:"target" range:"1 1e6" unit:"cycles"`
	Gain        float64 `toml:"gain" range:"0.01 10"`
	Acknowledge int     `toml:"acknowledge" range:"1 65536" unit:"flits"`
	EntropyBits int     `toml:"entropy_bits" range:"0 16"`
}

func init() {
	AddTable(Table{
		Path:     "nic.nscc",
		Defaults: NSCC{Queue: 1, Full: 1, RoundTrip: 1, Target: 1, Gain: 3, Acknowledge: 1, EntropyBits: 8},
		InUse:    func(s *Scenario) bool { return s.NIC.Protocol == "nscc" },
		Needs:    `nic.protocol = "nscc"`,
	})
}

// sprayByDefault gives NSCC the routing that its entropies steer.
func (s *Scenario) sprayByDefault() {
	if s.NIC.Protocol == "nscc" && s.Network.Topology != "single" && !s.Given("network.routing") {
		s.Network.Routing = "ecmp"
	}
}

// sizeNSCC gives times and queues in proportion to the round trip.
func sizeNSCC(s *Scenario, scale Scale) {
	z, keys := sizer{s, scale}, Keys[NSCC](s)
	z.set("nic.nscc.round_trip", &keys.RoundTrip, min(scale.controlTrip(), 1e6))
	z.set("nic.nscc.target", &keys.Target, max(keys.RoundTrip*3/5, 1))
	z.set("nic.nscc.queue", &keys.Queue, max(keys.RoundTrip/5, 1))
	z.set("nic.nscc.full", &keys.Full, 4*keys.Queue)
	z.set("nic.nscc.acknowledge", &keys.Acknowledge, min(max(4*scale.Packet, keys.RoundTrip/16), 65536))
	SetKeys(s, keys)
	z.sizeBuffer(max(keys.Full, 2*keys.Target))
	z.sizeSlots(keys.Target, 1, math.MaxInt32)
}

func newNSCC(s *Scenario, scale Scale) (hwmodel.Protocol, error) {
	const (
		longestTarget = 100             // round trips
		ticksPerTrip  = 64              // at least, where a round trip has that many cycles
		packetShare   = 4096 / 150000.0 // of the round trip for which the increases were published
		emptyShare    = 12              // that was 12 us, and a delay under 1 us counts as none
	)
	keys := Keys[NSCC](s)
	shift := max(bits.Len(uint(keys.RoundTrip/ticksPerTrip))-1, 0)
	ticks := func(cycles int) int { return max(cycles>>shift, 1) }
	step := keys.Gain * packetShare * hwmodel.WindowUnit // for each cycle of the round trip
	nscc := hwmodel.NSCC{WindowRules: hwmodel.WindowRules{
		TickShift: shift, Packet: scale.Packet, AckFlits: keys.Acknowledge,
		RoundTrip: ticks(keys.RoundTrip), Target: ticks(keys.Target), FastDelay: ticks(keys.RoundTrip / emptyShare),
		Proportional: int(math.Ceil(4 * step * float64(int(1)<<shift))),
		Fair:         int(math.Ceil(5 * step * float64(keys.RoundTrip))),
		Steady:       int(math.Ceil(0.15 * step * float64(keys.RoundTrip))),
	}}
	if s.Network.Routing == "ecmp" {
		nscc.EntropyBits = keys.EntropyBits
	}
	if keys.Target > longestTarget*keys.RoundTrip {
		const tooLong = "%d cycles are over %d times nic.nscc.round_trip, %d"
		return nil, BadKey("nic.nscc.target", tooLong, keys.Target, longestTarget, keys.RoundTrip)
	}
	if nscc.Needs(scale.Packet).ValueBits > hwmodel.MaxValueBits {
		const tooWide = "%d bits do not fit in a tag beside the %d flits of nic.nscc.acknowledge; lower either"
		return nil, BadKey("nic.nscc.entropy_bits", tooWide, keys.EntropyBits, keys.Acknowledge)
	}
	var err error
	nscc.Marking, err = rampOfMarks("nic.nscc", keys.Queue, keys.Full, 1)
	nscc.TickBits = s.tickBits(nscc, scale)
	return nscc, err
}

// tickBits sizes the time in a tag: for a thousand round trips if there is room.
func (s *Scenario) tickBits(nscc hwmodel.NSCC, scale Scale) int {
	const wanted = 16
	valueBits, flitBits := nscc.Needs(scale.Packet).ValueBits, bits.Len(uint(scale.Longest))
	withoutTime := hwmodel.NewTagFormat(s.NIC.Slots, 2, valueBits, flitBits, s.NIC.LabelBits)
	return max(min(wanted, hwmodel.MaxTagBits-withoutTime.Bits()), nscc.LeastTickBits())
}
