package unit

import (
	"math/bits"

	"hwsim/hwmodel"
)

func (t *rrTwin) corners(c *Coverage) {
	c.when("all request", func() bool { return c.now.in("request") == hwmodel.Mask(t.request.Bits) })
	c.when("advance without a request", func() bool { return c.now.in("advance") != 0 && c.now.in("request") == 0 })
	c.when("refused grant keeps its turn", func() bool {
		return c.last.in("advance") == 0 && c.last.out("grant")&c.now.out("grant") != 0 && several(c.now.in("request"))
	})
	c.when("pointer wraps", func() bool {
		return c.last.in("advance") != 0 && c.last.out("grant") == bit(t.grant.Bits-1) && several(c.now.in("request"))
	})
}

func (t *matcherTwin[M, P]) corners(c *Coverage) {
	all := hwmodel.Mask(t.request.Count)
	asks := func(input int) uint64 { return t.request.Get(c.now.inputs, input) }
	idle := func(input int) bool { return t.match.Get(c.now.outputs, input) == 0 }
	c.when("no request", func() bool { return !anyOf(all, func(input int) bool { return asks(input) != 0 }) })
	c.when("all ask for all", func() bool { return !anyOf(all, func(input int) bool { return asks(input) != all }) })
	c.when("every port matched", func() bool { return !anyOf(all, idle) })
	c.when("an input loses", func() bool { return anyOf(all, func(input int) bool { return asks(input) != 0 && idle(input) }) })
}

func (t *voqTwin) corners(c *Coverage) {
	same := func() bool {
		return c.now.in("push")&c.now.in("pop") != 0 && c.now.in("push_queue") == c.now.in("pop_queue")
	}
	c.counted("buffer full", fullBuffers)
	c.when("every queue occupied", func() bool { return t.nonEmpty == hwmodel.Mask(t.queues) })
	c.when("push and pop of one queue", same)
	c.when("push as the only entry is popped", func() bool { return same() && t.entries == 1 })
	c.when("one queue popped back to back", func() bool {
		return c.last.in("pop")&c.now.in("pop") != 0 && c.last.in("pop_queue") == c.now.in("pop_queue")
	})
}

func (t *reservationTwin) corners(c *Coverage) {
	granted := func() bool { return c.now.out("grant") != 0 }
	c.counted("request refused", fullBuffers)
	c.when("start at once", func() bool { return granted() && c.now.out("start") == c.now.out("now") })
	c.when("start past the clock's wrap", func() bool { return granted() && c.now.out("start") < c.now.out("now") })
	c.when("request for no flits", func() bool { return granted() && c.now.in("flits") == 0 })
	c.when("headroom just over whole cycles", func() bool { return granted() && uint16(c.now.in("flits")*c.now.in("epsilon")) == 1 })
}

func (t *splitterTwin) corners(c *Coverage) {
	taken := func(test func(pair int) bool) bool { return anyOf(c.now.in("taken"), test) }
	c.when("piece that is not the last", func() bool { return c.now.in("taken")&^c.now.out("last") != 0 })
	c.when("no limit", func() bool { return taken(func(pair int) bool { return t.limit.Get(c.now.inputs, pair) == 0 }) })
	c.when("last piece at the limit", func() bool {
		return taken(func(pair int) bool {
			return c.now.out("last")&bit(pair) != 0 && t.piece.Get(c.now.outputs, pair) == t.limit.Get(c.now.inputs, pair)
		})
	})
}

func (t *executionTwin) corners(c *Coverage) {
	c.when("piece that does not end its request", func() bool { return c.now.in("taken") != 0 && c.now.in("last") == 0 })
	c.when("piece of a whole turn", func() bool { return c.now.in("taken") != 0 && int(c.now.in("flits")) >= t.config.TurnFlits })
	c.when("free with all resting", func() bool { return c.now.out("open") == 0 && t.now > t.busyTo })
}

func (t *pacerTwin) corners(c *Coverage) {
	c.counted("tokens handed out", grants)
	c.when("several wait for tokens", func() bool { return several(c.now.in("valid") &^ c.now.out("open")) })
	c.when("token spent", func() bool { return c.last.in("taken")&c.now.out("paced")&^c.now.out("open") != 0 })
	c.when("piece of a joined queue pair", func() bool { return c.now.in("taken")&c.now.in("joins")&c.now.out("paced")&^1 != 0 })
}

func (t *schedulerTwin) corners(c *Coverage) {
	waiting := func() uint64 { return c.now.in("valid") & c.now.out("scheduled") }
	c.counted("scheduled piece taken", grants)
	c.when("none is due", func() bool { return waiting() != 0 && waiting()&c.now.out("open") == 0 })
	c.when("a higher flow is further behind", func() bool {
		open := waiting() & c.now.out("open")
		return open != 0 && bits.TrailingZeros64(waiting()) < bits.TrailingZeros64(open)
	})
}

func (t *circuitTwin) corners(c *Coverage) {
	c.counted("table full", fullBuffers)
	c.when("two circuits set up at once", func() bool { return c.model.Events.Grants > c.before.Grants+1 })
	c.when("torn down as one is set up", func() bool { return c.now.in("tear_down") != 0 && c.rose(grants) })
}
