package unit

import "hwsim/hwmodel"

func (t *nicTwin) corners(c *Coverage) {
	// By slot, a bit for each kind of its Reserve and the replies since.
	seen := make([]uint64, 1<<t.Tags.SlotBits)
	hears := func(kind hwmodel.Kind) bool { return c.now.in("in_head") != 0 && t.incoming.Kind == kind }
	heardBefore := func(kind hwmodel.Kind) bool { return seen[t.Tags.Slot(t.incoming.Tag)]&bit(int(kind)) != 0 }
	// sends tests the packet that begins in the next cycle.
	sends := func(kind hwmodel.Kind) bool { return c.rose(packets) && t.asking.header.Kind == kind }

	c.counted("last slot taken", fullBuffers)
	c.when("slot taken as it is freed", func() bool {
		return t.takes && t.sent.Of(c.now.outputs)[t.place/64]&bit(t.place%64) != 0
	})
	c.when("packets back to back", func() bool { return c.last.out("out_valid")&c.now.out("out_head") != 0 })
	c.when("out of credits", func() bool {
		return anyOf(hwmodel.Mask(t.lanes), func(lane int) bool { return t.outputs.full(0, uint8(lane)) })
	})
	c.when("receive buffer full", func() bool { return c.now.in("in_head") != 0 && t.inputs.full(0, t.incoming.Lane) })
	c.when("message completed by an earlier packet", func() bool { return t.complete && !t.Tags.Unpack(t.incoming.Tag).Last })
	c.counted("mark heard", marks)
	c.when("notice sent", func() bool { return sends(hwmodel.Notice) })
	c.counted("packet overtakes its reservation", func(e *Events) int64 { return e.Refusals })
	c.when("reservation past the clock's room", func() bool {
		return sends(hwmodel.Grant) && t.Tags.Unpack(t.asking.tag).Value == 1<<(t.SRP.TimeBits-2)
	})
	c.when("second chunk", func() bool {
		return sends(hwmodel.Reserve) && seen[t.Tags.Slot(t.asking.tag)]&bit(int(hwmodel.Reserve)) != 0
	})
	c.when("NACK before grant", func() bool { return hears(hwmodel.Nack) && !heardBefore(hwmodel.Grant) })
	c.when("grant before NACK", func() bool { return hears(hwmodel.Nack) && heardBefore(hwmodel.Grant) })
	c.when("done before grant", func() bool { return hears(hwmodel.Grant) && heardBefore(hwmodel.Done) })
	c.whenHeld("reset in mid-packet", func() bool { return c.rst && c.now.out("out_valid")&^c.now.out("out_head") != 0 })
	_, srp := t.Protocol.(hwmodel.SRP)
	_, ecn := t.Protocol.(hwmodel.ECN)
	c.onlyIf(srp, "reservation past the clock's room", "second chunk", "NACK before grant", "grant before NACK",
		"done before grant")
	c.onlyIf(t.SRP.NackOvertaken, "packet overtakes its reservation")
	c.onlyIf(ecn, "notice sent")
	c.onlyIf(t.Counting, "message completed by an earlier packet")
	c.onlyIf(t.MaxPacket > 1, "reset in mid-packet")
	c.remember = func() {
		if t.takes {
			seen[t.place] = 0
		}
		if kind := t.incoming.Kind; hears(kind) && kind != hwmodel.Data && kind != hwmodel.Reserve {
			seen[t.Tags.Slot(t.incoming.Tag)] |= bit(int(kind))
		}
		if sends(hwmodel.Reserve) {
			seen[t.Tags.Slot(t.asking.tag)] = bit(int(hwmodel.Reserve))
		}
	}
}

func (t *systemTwin) corners(c *Coverage) {
	c.counted("reservation granted", grants)
	c.counted("drop in the switch", drops)
	c.counted("switch's buffer full", fullBuffers)
	c.when("two messages complete at once", func() bool { return several(c.now.out("received")) })
	nic := t.nics[0].twin.(*nicTwin)
	c.onlyIf(nic.Needs().Requests, "reservation granted")
	c.onlyIf(nic.Lanes.Speculative, "drop in the switch")
}

func (t *shapedTwin) corners(c *Coverage) {
	c.when("request cut into pieces", func() bool { return c.now.out("piece_offset") != 0 })
	c.when("request held back", func() bool { return c.now.in("post_valid")&^t.seen[t.nic.post.Word] != 0 })
}

func several(mask uint64) bool { return mask&(mask-1) != 0 }
