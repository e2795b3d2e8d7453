package hwmodel

import "slices"

// maxThrottles bounds the destinations that a NIC slows at one time.
const maxThrottles = 64

// ECN is explicit congestion notification as in InfiniBand. A source keeps a level for each destination,
// and idles in proportion to it. The numbered steps are those of docs/nic.md.
type ECN struct {
	Marking Marking // for the switches
	Step    int     // that a notice adds to the level
	Cap     int     // the highest level
	Period  int     // the level falls by one in this many cycles
	Idle    int     // cycles per level, after each packet
	// With Exponential, only a period's first notice counts, and it adds half the level besides Step.
	// A period without any takes off an eighth of the level, and one.
	Exponential bool
}

// Needs asks for step 1, in which switches mark, and for a class for the notices.
func (ecn ECN) Needs(int) Needs {
	return Needs{Marking: ecn.Marking, Replies: true, IdleUnmarked: true}
}

// NewController returns one as after reset.
func (ecn ECN) NewController() Controller { return &ecnController{ECN: ecn} }

type ecnController struct {
	oneMessagePerFlow
	throttles []throttle
	ECN
}

// throttle is the state for one destination.
type throttle struct {
	destination uint32
	peak        int32 // the level as it was last raised,
	peakPeriod  int64 // and in which period
	idleUntil   int64
}

// throttleOf returns nil for a destination that has none.
func (c *ecnController) throttleOf(destination uint32) *throttle {
	for i := range c.throttles {
		if c.throttles[i].destination == destination {
			return &c.throttles[i]
		}
	}
	return nil
}

// OnArrival is step 2: the destination reports a mark.
func (c *ecnController) OnArrival(_ *NIC, _ int64, p *Packet, _ *Assembly, reply Reply) Reply {
	return reply.Echo(p)
}

// OnReply is step 3: a marked reply raises its destination's level, unless the table is full of others.
func (c *ecnController) OnReply(n *NIC, now int64, p *Packet) error {
	if p.Mark {
		c.forgetIdle(now)
		if c.throttleOf(p.Source) == nil && len(c.throttles) < min(n.Slots, maxThrottles) {
			c.throttles = append(c.throttles, throttle{destination: p.Source})
		}
		if t := c.throttleOf(p.Source); t != nil {
			c.raise(t, now)
		}
	}
	return c.Plain.OnReply(n, now, p)
}

// forgetIdle drops the throttles that no longer hold anything back.
func (c *ecnController) forgetIdle(now int64) {
	c.throttles = slices.DeleteFunc(c.throttles, func(t throttle) bool {
		return t.idleUntil <= now && c.level(&t, now) == 0
	})
}

func (c *ecnController) raise(t *throttle, now int64) {
	level := c.level(t, now)
	period := now / int64(c.Period)
	step := c.Step
	if c.Exponential {
		if level > 0 && period == t.peakPeriod {
			return
		}
		step += level / 2
	}
	t.peak = int32(min(level+step, c.Cap))
	t.peakPeriod = period
}

// OnSend is step 4: after a packet, all messages for its destination idle.
func (c *ecnController) OnSend(n *NIC, now int64, s *Slot) *Packet {
	p := c.Plain.OnSend(n, now, s)
	t := c.throttleOf(p.Destination)
	if t == nil {
		return p
	}
	level := c.level(t, now)
	if level == 0 {
		return p
	}
	t.idleUntil = now + int64(p.Length) + int64(c.Idle*level)
	for other := range n.Active() {
		if other.Destination == p.Destination {
			other.SendAt = t.idleUntil
		}
	}
	return p
}

// OnRequest makes a new message idle with the others.
func (c *ecnController) OnRequest(_ *NIC, _ int64, s *Slot) {
	if t := c.throttleOf(s.Destination); t != nil {
		s.SendAt = t.idleUntil
	}
}

// level is step 5: levels fall at the end of each period. All share one clock, so a level
// is worked out when it is needed, and takes no timer.
func (c *ecnController) level(t *throttle, now int64) int {
	level := int64(t.peak)
	periods := now/int64(c.Period) - t.peakPeriod
	if !c.Exponential {
		return int(max(level-periods, 0))
	}
	for quiet := periods - 1; quiet > 0 && level > 0; quiet-- {
		level -= level/8 + 1
	}
	return int(level)
}
