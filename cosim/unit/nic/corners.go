package nic

import (
	"slices"

	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

func (t *nicTwin) Corners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	c.Counted("last slot taken", &t.Events.FullBuffers)
	c.When("slot taken as it is freed", func() bool {
		return t.takes && mask.Has(t.sent.Of(now.Outputs())[t.place/64], t.place%64)
	})
	c.When("packets back to back", func() bool { return last.Out(&t.Out.Valid)&now.Out(&t.Out.Head) != 0 })
	c.When("out of credits", func() bool {
		return mask.Any(hwmodel.Mask(t.Lanes.Count), func(lane int) bool { return t.outputs.Full(0, uint8(lane)) })
	})
	c.When("receive buffer full", func() bool { return now.In(&t.In.Head) != 0 && t.inputs.Full(0, t.incoming.Lane) })
	c.When("message completed by an earlier packet", func() bool {
		return t.complete && !t.Tags.Unpack(t.incoming.Tag).Last
	})
	c.Counted("mark heard", &t.Events.Marks)
	c.When("notice sent", func() bool { return t.issues(hwmodel.Notice) })
	t.reservationCorners(c)
	t.transportCorners(c)
	t.memoryCorners(c)
	c.WhenHeld("reset in mid-packet", func() bool { return c.InReset && now.Out(&t.Out.Valid)&^now.Out(&t.Out.Head) != 0 })

	_, isECN := t.Protocol.(hwmodel.ECN)
	_, isDCQCN := t.Protocol.(hwmodel.DCQCN)
	c.OnlyIf(t.Counting, "message completed by an earlier packet")
	c.OnlyIf(isECN || isDCQCN, "notice sent")
	c.OnlyIf(t.MaxPacket > 1, "reset in mid-packet")
}

// issues tells whether the packet that begins in the next cycle is of this kind.
func (t *nicTwin) issues(kind hwmodel.Kind) bool {
	return t.asking.isHead() && t.asking.header.Kind == kind
}

func (t *nicTwin) reservationCorners(c *unit.Coverage) {
	seen := make([]uint64, 1<<t.Tags.SlotBits) // by slot, the kinds of its latest Reserve and of the replies since
	hasSeen := func(tag uint64, kind hwmodel.Kind) bool { return mask.Has(seen[t.Tags.Slot(tag)], int(kind)) }
	hears := func(kind hwmodel.Kind) bool { return c.Now.In(&t.In.Head) != 0 && t.incoming.Kind == kind }
	c.Remember = func() {
		if t.takes {
			seen[t.place] = 0
		}
		if kind := t.incoming.Kind; hears(kind) && kind != hwmodel.Data && kind != hwmodel.Reserve {
			seen[t.Tags.Slot(t.incoming.Tag)] |= mask.Of(int(kind))
		}
		if t.issues(hwmodel.Reserve) {
			seen[t.Tags.Slot(t.asking.tag)] = mask.Of(int(hwmodel.Reserve))
		}
	}

	c.Counted("packet overtakes its reservation", &t.Events.Refusals)
	c.When("reservation past the clock's room", func() bool {
		return t.issues(hwmodel.Grant) && t.Tags.Unpack(t.asking.tag).Value == 1<<(t.srp.TimeBits-2)
	})
	c.When("second chunk", func() bool { return t.issues(hwmodel.Reserve) && hasSeen(t.asking.tag, hwmodel.Reserve) })
	c.When("NACK before grant", func() bool { return hears(hwmodel.Nack) && !hasSeen(t.incoming.Tag, hwmodel.Grant) })
	c.When("grant before NACK", func() bool { return hears(hwmodel.Nack) && hasSeen(t.incoming.Tag, hwmodel.Grant) })
	c.When("done before grant", func() bool { return hears(hwmodel.Grant) && hasSeen(t.incoming.Tag, hwmodel.Done) })

	_, isSRP := t.Protocol.(hwmodel.SRP)
	c.OnlyIf(t.srp.NackOvertaken, "packet overtakes its reservation")
	c.OnlyIf(isSRP, "reservation past the clock's room", "second chunk", "NACK before grant", "grant before NACK",
		"done before grant")
}

// memoryCorners adds those of a NIC with DMA.
func (t *nicTwin) memoryCorners(c *unit.Coverage) {
	if !t.hasDMA {
		return
	}
	onReads := func(name string, test func(*readBuffer) bool) {
		c.When(name, func() bool { return t.reads != nil && test(t.reads) })
		c.OnlyIf(t.readFlits > 0, name)
	}
	onReads("read buffer full", func(b *readBuffer) bool { return b.full() && t.core.Busy() && !t.asking.valid })
	onReads("link waits for memory", func(b *readBuffer) bool {
		return !b.onLink.valid && len(b.packets) > 0 && b.awaits()
	})
	onReads("control packet passes data", func(b *readBuffer) bool {
		return b.onLink.valid && !b.onLink.isData() && len(b.packets) > 0
	})
	c.OnlyIf(t.ControlClasses() > 0, "control packet passes data")

	onWrites := func(name string, test func(*writeBuffer) bool) {
		c.When(name, func() bool { return t.writes != nil && test(t.writes) })
		c.OnlyIf(t.hasWriteBuffer, name)
	}
	onWrites("completing write waits", func(*writeBuffer) bool {
		return c.Now.Out(&t.received)&^c.Now.In(&t.writeReady) != 0
	})
	onWrites("writes stop a lane", func(b *writeBuffer) bool { return slices.Max(b.waiting[:]) > t.Buffer-t.MaxPacket })
}
