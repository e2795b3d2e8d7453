package unit

import "hwsim/hwmodel"

func (t *switchTwin) corners(c *Coverage) {
	// leaving tests the headers that are on the output pins.
	leaving := func(test func(*hwmodel.Header) bool) bool {
		return anyOf(c.now.out("out_head"), func(port int) bool {
			var h hwmodel.Header
			t.unpack(t.out.header.Get(c.now.outputs, port), &h)
			return test(&h)
		})
	}
	writes := func(bank int) bool { return c.now.in("reg_write") != 0 && t.access(c.now.inputs).bank == bank }
	streaming := func() bool { return c.last.out("out_valid")&c.now.out("out_valid")&^c.now.out("out_head") != 0 }

	c.counted("buffer full", fullBuffers)
	c.counted("output out of credits", func(e *Events) int64 { return e.BlockedOutputs })
	c.when("every output busy", func() bool { return c.now.out("out_valid") == hwmodel.Mask(t.Ports) })
	c.when("packets back to back", func() bool { return c.last.out("out_valid")&c.now.out("out_head") != 0 })
	c.when("one-flit packets back to back", func() bool { return c.last.out("out_head")&c.now.out("out_head") != 0 })
	c.when("packet of 256 flits", func() bool { return leaving(func(h *hwmodel.Header) bool { return h.Length == 256 }) })
	c.counted("lane step", func(e *Events) int64 { return e.LaneSteps })
	c.counted("detour", func(e *Events) int64 { return e.Detours })
	c.counted("second plane", func(e *Events) int64 { return e.SecondPlane })
	c.counted("mark", marks)

	c.counted("drop", drops)
	c.counted("drop in mid-arrival", func(e *Events) int64 { return e.DropsInArrival })
	c.counted("early drop", func(e *Events) int64 { return e.EarlyDrops })
	c.counted("NACK queue full", func(e *Events) int64 { return e.FullNackQueues })
	c.when("drop and departure at one input", func() bool {
		var inputs uint64
		for _, d := range t.core.Dropped {
			inputs |= bit(int(d.In))
		}
		for _, d := range t.core.Sent {
			if inputs&bit(int(d.In)) != 0 {
				return true
			}
		}
		return false
	})
	c.when("sent with its budget just spent", func() bool {
		return leaving(func(h *hwmodel.Header) bool { return int(h.Lane) >= t.monitor.lossless && h.Budget == 0 })
	})
	c.when("timer wrap under a waiting packet", func() bool {
		return anyOf(hwmodel.Mask(t.lanes)&^hwmodel.Mask(t.monitor.lossless), func(lane int) bool {
			b := t.monitor.books[lane]
			return anyOf(b.holding, func(in int) bool { return t.now-b.queues[in].head.deadline == 4<<t.budgetBits })
		})
	})

	c.when("counter read after it wraps", func() bool {
		return c.now.inputs[t.read.Word] != 0 && t.counterBits > 0 && t.count(t.access(c.now.inputs))>>t.counterBits != 0
	})
	c.when("steps written in mid-traffic", func() bool { return writes(bankSteps) && t.access(c.now.inputs).index < t.Ports && streaming() })
	c.when("seed written in mid-traffic", func() bool { return writes(bankSeed) && c.now.in("reg_index") == 0 && streaming() })
	c.when("circuits torn down", func() bool { return writes(bankTearDown) && c.now.in("reg_index") == 0 && t.core.Circuits != nil })
	c.whenHeld("write to a rule in a pause", func() bool { return !c.rst && writes(bankRulePorts) && t.access(c.now.inputs).index < t.rules })
	c.whenHeld("pause in mid-packet", func() bool { return !c.rst && streaming() })
	c.whenHeld("reset in mid-packet", func() bool { return c.rst && streaming() })

	speculative := t.Lanes.Speculative
	c.onlyIf(speculative, "drop", "NACK queue full", "drop and departure at one input",
		"sent with its budget just spent", "timer wrap under a waiting packet")
	c.onlyIf(speculative && t.MaxPacket > 1, "drop in mid-arrival")
	c.onlyIf(speculative && t.EarlyDrop, "early drop")
	c.onlyIf(t.MaxPacket == 256, "packet of 256 flits")
	c.onlyIf(t.lanes > t.Lanes.Classes(), "lane step")
	c.onlyIf(t.Routing == "valiant" || t.Routing == "ugal", "detour")
	c.onlyIf(t.Routing == hwmodel.CircuitRouting, "circuits torn down")
	c.onlyIf(t.Speedup == 2, "second plane")
	c.onlyIf(t.Marking.Queue > 0, "mark")
	c.onlyIf(t.counterBits > 0, "counter read after it wraps")
	c.onlyIf(t.MaxPacket > 1, "steps written in mid-traffic", "seed written in mid-traffic", "pause in mid-packet",
		"reset in mid-packet")
}
