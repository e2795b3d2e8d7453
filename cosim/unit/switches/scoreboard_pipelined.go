package switches

import (
	"fmt"

	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// A pipelined switch acts on what it knew some cycles ago, so the scoreboard cannot name the very cycle of a drop,
// or of a match. It takes the model's claims of drops too, and bounds how long each kind of wait may last.

// patience is how long a pipelined switch may leave undone what it could do. By then all earlier matches are paid for.
const patience = hwmodel.PayDelay + hwmodel.SettleDelay

// progress holds those waits.
type progress struct {
	idle    int                   // cycles in which no port was busy, though a packet could have gone
	overdue [hwmodel.MaxPorts]int // by input, cycles in which an expired packet has had room for its NACK

	// By output: the inputs that it has not served in this stretch of packets, though they always had one to send.
	passedOver [hwmodel.MaxPorts]uint64
	stretch    [hwmodel.MaxPorts]int

	trains [hwmodel.MaxPorts]train // by output
}

// train is a run of packets from one queue, which leave back to back on one lane.
type train struct {
	to         *laneQueues
	in, from   uint8
	began, end int64
}

// laneOfTrain returns the lane that a packet must take, given the one that the tables name now. They are read
// once for a train, so a packet that may belong to one may also keep to its lane.
func (b *scoreboard) laneOfTrain(d *hwmodel.Departure, named *laneQueues) *laneQueues {
	t := &b.progress.trains[d.Out]
	follows := t.to != nil && t.end == b.now && t.in == d.In && t.from == d.Lane
	if follows && d.Packet.Lane == t.to.lane && b.now-t.began < int64(b.TrainFlits()) && t.to != named {
		t.end += int64(d.Packet.Length)
		return t.to
	}
	*t = train{to: named, in: d.In, from: d.Lane, began: b.now, end: b.now + int64(d.Packet.Length)}
	return named
}

// longestPassOver returns the most packets that an output sends while it passes over one input of the first class.
// The guard looks at that input within a round for each port, and a few trains are under way by then.
func (p *switchPins) longestPassOver() int {
	return (p.Ports*hwmodel.GuardRound + 2*hwmodel.SettleDelay) * p.TrainFlits()
}

func (b *scoreboard) checkPipelined(decided *hwmodel.Departures) error {
	if err := b.checkDrops(decided.Dropped); err != nil {
		return err
	}
	b.events.Packets += int64(len(decided.Sent))
	for i := range decided.Sent {
		d := &decided.Sent[i]
		if err := b.depart(d); err != nil {
			return err
		}
		if err := b.checkPassOver(int(d.In), int(d.Out)); err != nil {
			return err
		}
	}
	err := b.checkIdle(len(decided.Dropped) > 0)
	b.planes[0].endCycle(b.now)
	return err
}

// checkDrops holds each drop to a packet that has expired, and each packet past its deadline to a timely drop.
func (b *scoreboard) checkDrops(claims []hwmodel.Departure) error {
	if !b.Lanes.Speculative {
		return nil
	}
	mayDrop := b.findExpired()
	for _, d := range claims {
		l, in := b.lanes[d.Lane], int(d.In)
		if !mask.Has(l.expired&mayDrop, in) {
			return fmt.Errorf("input %d drops a packet on lane %d that has not expired, or has no room for its NACK", in, d.Lane)
		}
		mayDrop &^= mask.Of(in)
		b.dropFront(l, in)
	}

	// An early drop may be missed, since the switch has yet to see some of its credits spent.
	var overdue uint64
	for _, l := range b.lanes[b.lossless:b.Lanes.Count] {
		for in := range mask.Members(l.expired & l.holding & mayDrop) {
			overdue |= mask.If(l.front(in).deadline < b.now, in)
		}
		l.doomed, l.expired = l.expired, 0
	}
	for in := range b.Ports {
		b.progress.overdue[in]++
		if !mask.Has(overdue, in) {
			b.progress.overdue[in] = 0
		}
		if b.progress.overdue[in] > patience {
			return fmt.Errorf("input %d keeps a packet that is past its budget", in)
		}
	}
	return nil
}

// checkIdle looks for a packet that could go while the whole switch does nothing.
func (b *scoreboard) checkIdle(dropping bool) error {
	if b.planes[0].busy.inputs != 0 || dropping {
		b.progress.idle = 0
		return nil
	}
	for _, c := range b.classes {
		for _, l := range c.lanes {
			for in := range mask.Members(l.holding &^ l.doomed) {
				for out := range mask.Members(l.wants[in]) {
					if !b.canStart(l, in, out) {
						continue
					}
					b.progress.idle++
					if b.progress.idle <= patience {
						return nil
					}
					const format = "input %d stalls without cause: its packet on lane %d could go to output %d"
					return fmt.Errorf(format, in, l.lane, out)
				}
			}
		}
	}
	b.progress.idle = 0
	return nil
}

// canStart tells whether a queue has the credits for a train.
func (b *scoreboard) canStart(from *laneQueues, in, out int) bool {
	return b.Buffer-int(b.leavesOn(from, in, out).charged[out]) >= b.CreditsToStart()
}

// checkPassOver follows a packet from an input to an output. It holds the switch to its bound on waiting.
func (b *scoreboard) checkPassOver(served, out int) error {
	p := &b.progress
	p.passedOver[out] &^= mask.Of(served)
	for in := range mask.Members(p.passedOver[out]) {
		p.passedOver[out] &^= mask.If(!b.isGuarded(in, out), in)
	}
	p.stretch[out]++
	if p.passedOver[out] != 0 && p.stretch[out] > b.longestPassOver() {
		const format = "input %d starves: output %d has sent %d packets while it waited"
		return fmt.Errorf(format, mask.Lowest(p.passedOver[out]), out, p.stretch[out])
	}
	if p.passedOver[out] == 0 && p.stretch[out] >= hwmodel.GuardRound { // a new stretch begins
		p.stretch[out] = 0
		p.passedOver[out] = hwmodel.Mask(b.Ports)
	}
	return nil
}

// isGuarded tells whether the bound covers an input now: it has a packet of the first class for an output and, if
// there are several lanes, the credits for it. Weights may hold any lane back.
func (b *scoreboard) isGuarded(in, out int) bool {
	for _, l := range b.classes[0].lanes {
		if mask.Has(l.wants[in], out) && !b.Weighted && (b.Lanes.Count == 1 || b.canStart(l, in, out)) {
			return true
		}
	}
	return false
}
