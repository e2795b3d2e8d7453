package switches

import (
	"slices"

	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

func (t *switchTwin) Corners(c *unit.Coverage) {
	t.trafficCorners(c)
	t.speculationCorners(c)
	t.pipelineCorners(c)
	t.softwareCorners(c)
}

func (t *switchTwin) trafficCorners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	valid, head := &t.Out.Valid, &t.Out.Head
	c.Counted("buffer full", &t.Events.FullBuffers)
	c.Counted("output out of credits", &t.Events.BlockedOutputs)
	c.When("every output busy", func() bool { return now.Out(valid) == hwmodel.Mask(t.Ports) })
	c.When("packets back to back", func() bool { return last.Out(valid)&now.Out(head) != 0 })
	c.When("one-flit packets back to back", func() bool { return last.Out(head)&now.Out(head) != 0 })
	c.When("packet of 256 flits", t.anyLeaving(now, func(h hwmodel.Header) bool { return h.Length == 256 }))
	c.Counted("lane step", &t.Events.LaneSteps)
	c.Counted("detour", &t.Events.Detours)
	c.Counted("second plane", &t.Events.SecondPlane)
	c.Counted("mark", &t.Events.Marks)
	c.When("fall of lane", func() bool {
		return slices.ContainsFunc(t.core.Sent, func(d hwmodel.Departure) bool {
			return d.Lane != hwmodel.NoLane && d.Packet.Lane < d.Lane
		})
	})
	c.When("lane yields to another's weight", func() bool { return t.core.Yielding() })

	c.OnlyIf(t.MaxPacket == 256, "packet of 256 flits")
	c.OnlyIf(t.Lanes.Count > t.Lanes.Classes(), "lane step")
	c.OnlyIf(t.hasDetours(), "detour")
	c.OnlyIf(t.Speedup == 2, "second plane")
	c.OnlyIf(t.Marking.Queue > 0, "mark")
	c.OnlyIf(t.CanFall, "fall of lane")
	c.OnlyIf(t.Weighted, "lane yields to another's weight")
}

// anyLeaving returns a test of the headers that are on the output pins.
func (t *switchTwin) anyLeaving(now *unit.Cycle, test func(hwmodel.Header) bool) func() bool {
	return func() bool {
		return mask.Any(now.Out(&t.Out.Head), func(port int) bool {
			var h hwmodel.Header
			t.Format.Unpack(t.Out.Header.Get(now.Outputs(), port), &h)
			return test(h)
		})
	}
}

func (t *switchTwin) speculationCorners(c *unit.Coverage) {
	c.Counted("drop", &t.Events.Drops)
	c.Counted("drop in mid-arrival", &t.Events.DropsInArrival)
	c.Counted("early drop", &t.Events.EarlyDrops)
	c.Counted("NACK queue full", &t.Events.FullNackQueues)
	c.When("drop and departure at one input", func() bool {
		var dropping uint64
		for _, d := range t.core.Dropped {
			dropping |= mask.Of(int(d.In))
		}
		return slices.ContainsFunc(t.core.Sent, func(d hwmodel.Departure) bool { return mask.Has(dropping, int(d.In)) })
	})
	c.When("sent with its budget just spent", t.anyLeaving(&c.Now, func(h hwmodel.Header) bool {
		return int(h.Lane) >= t.lossless && h.Budget == 0
	}))
	timerPeriod := int64(4) << t.Format.BudgetBits
	c.When("timer wrap under a waiting packet", func() bool {
		return slices.ContainsFunc(t.scoreboard.lanes[t.lossless:t.Lanes.Count], func(l *laneQueues) bool {
			return mask.Any(l.holding, func(in int) bool { return t.now-l.front(in).deadline == timerPeriod })
		})
	})

	speculative := t.Lanes.Speculative
	c.OnlyIf(speculative, "drop", "NACK queue full", "drop and departure at one input",
		"sent with its budget just spent", "timer wrap under a waiting packet")
	c.OnlyIf(speculative && t.MaxPacket > 1, "drop in mid-arrival")
	c.OnlyIf(speculative && t.EarlyDrop, "early drop")
}

func (t *switchTwin) pipelineCorners(c *unit.Coverage) {
	c.When("train of several packets", func() bool { return t.core.Stages().Following })
	c.When("grant of one flit refused", func() bool { return t.core.Stages().RefusedShort })
	c.When("ports held by a refused grant", func() bool { return t.core.Stages().RefusedLong })
	c.When("input favoured against starvation", func() bool { return t.core.Stages().Favouring })

	c.OnlyIf(t.Pipelined, "ports held by a refused grant", "input favoured against starvation")
	c.OnlyIf(t.Pipelined && t.VOQ && t.TrainFlits() > 1, "train of several packets")
	c.OnlyIf(t.Pipelined && t.CreditsToStart() > t.MaxPacket, "grant of one flit refused")
}

// softwareCorners adds those of the registers, of pauses and of resets.
func (t *switchTwin) softwareCorners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	// writes tells whether one of a bank's first registers is written.
	writes := func(bank, registers int) bool {
		return now.In(&t.write) != 0 && int(now.In(&t.bank)) == bank && int(now.In(&t.index)) < registers
	}
	streaming := func() bool { return last.Out(&t.Out.Valid)&now.Out(&t.Out.Valid)&^now.Out(&t.Out.Head) != 0 }
	c.When("counter read after it wraps", func() bool {
		return now.In(&t.read) != 0 && t.counterBits > 0 && t.count(t.access(now.Inputs()))>>t.counterBits != 0
	})
	c.When("steps written in mid-traffic", func() bool { return writes(bankSteps, t.Ports) && streaming() })
	c.When("seed written in mid-traffic", func() bool { return writes(bankSeed, 1) && streaming() })
	c.When("circuits torn down", func() bool { return writes(bankTearDown, 1) && t.hasCircuits() })
	c.WhenHeld("write to a rule in a pause", func() bool { return !c.InReset && writes(bankRulePorts, t.rules) })
	c.WhenHeld("pause in mid-packet", func() bool { return !c.InReset && streaming() })
	c.WhenHeld("reset in mid-packet", func() bool { return c.InReset && streaming() })

	c.OnlyIf(t.counterBits > 0, "counter read after it wraps")
	c.OnlyIf(t.hasCircuits(), "circuits torn down")
	c.OnlyIf(t.MaxPacket > 1, "steps written in mid-traffic", "seed written in mid-traffic", "pause in mid-packet",
		"reset in mid-packet")
}
