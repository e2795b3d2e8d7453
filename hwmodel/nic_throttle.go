package hwmodel

// ECNConfig holds how a sender answers congestion notices. For each destination it
// keeps a level, and idles Idle cycles per level after each packet.
type ECNConfig struct {
	Step   int // added by a notice
	Cap    int
	Period int // the level falls by one in this many cycles
	Idle   int
	// With Exponential, only a period's first notice counts, and it adds half the level besides Step.
	// A period without any takes off an eighth of the level, and one.
	Exponential bool
}

// throttles is the twin of rtl/nic_throttle.sv. Levels fall on the ticks of one
// clock, so they are worked out when needed.
type throttles []throttle

type throttle struct {
	destination uint32
	peak        int32 // the level as it was last raised,
	peakPeriod  int64 // and in which period
	idleUntil   int64
}

func (t *throttle) level(c *ECNConfig, now int64) int {
	level, ticks := int64(t.peak), now/int64(c.Period)-t.peakPeriod
	if !c.Exponential {
		return int(max(level-ticks, 0))
	}
	for ; ticks > 1 && level > 0; ticks-- {
		level -= level/8 + 1
	}
	return int(level)
}

// raise follows a notice.
func (t *throttle) raise(c *ECNConfig, now int64) {
	level, step, period := t.level(c, now), c.Step, now/int64(c.Period)
	if c.Exponential {
		if level > 0 && period == t.peakPeriod {
			return
		}
		step += level / 2
	}
	t.peak, t.peakPeriod = int32(min(level+step, c.Cap)), period
}

func (ts throttles) find(destination uint32) *throttle {
	for i := range ts {
		if ts[i].destination == destination {
			return &ts[i]
		}
	}
	return nil
}

func (ts throttles) idleUntil(destination uint32) int64 {
	if t := ts.find(destination); t != nil {
		return t.idleUntil
	}
	return 0
}

// throttle makes all messages for a packet's destination idle after it.
func (n *NIC) throttle(now int64, p *Packet) {
	t := n.throttles.find(p.Destination)
	if t == nil || t.level(&n.ECN, now) == 0 {
		return
	}
	t.idleUntil = now + int64(p.Length) + int64(n.ECN.Idle*t.level(&n.ECN, now))
	for place := n.line.front; place != noSlot; place = n.slots[place].behind {
		if s := &n.slots[place]; s.Destination == p.Destination {
			s.sendAt = t.idleUntil
		}
	}
}

// notice raises a destination's level. It is ignored if the table is full of others.
func (ts *throttles) notice(c *ECNConfig, now int64, destination uint32, room int) {
	live := (*ts)[:0]
	for _, t := range *ts {
		if t.level(c, now) > 0 || t.idleUntil > now {
			live = append(live, t)
		}
	}
	if *ts = live; live.find(destination) == nil && len(live) < room {
		*ts = append(live, throttle{destination: destination})
	}
	if t := ts.find(destination); t != nil {
		t.raise(c, now)
	}
}
