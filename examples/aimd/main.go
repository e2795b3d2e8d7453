// Command aimd is hwsim with one more protocol, in Go alone: additive increase, multiplicative decrease.
// Each round trip, a source cuts its rate to a destination by a quarter if it heard of a mark, or else raises it.
package main

import (
	"hwsim/cmd/cli"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

func main() { cli.Main() }

// keys is the table [nic.aimd].
type keys struct {
	Queue    int     `toml:"queue" range:"1 1e8" unit:"flits"` // from which a switch marks
	Increase float64 `toml:"increase" range:"0.0001 1"`        // flits per cycle; also the lowest rate
}

func init() {
	scenario.AddTable(scenario.Table{
		Path: "nic.aimd", Defaults: keys{Queue: 256, Increase: 0.002}, Needs: `nic.protocol = "aimd"`,
		InUse: func(s *scenario.Scenario) bool { return s.NIC.Protocol == "aimd" },
	})
	build := func(s *scenario.Scenario, scale scenario.Scale) (hwmodel.Protocol, error) {
		given := scenario.Keys[keys](s)
		return aimd{keys: given, period: int64(scale.RoundTrip + given.Queue)}, nil
	}
	scenario.Protocols["aimd"] = scenario.Protocol{New: build}
}

type aimd struct {
	keys
	period int64 // cycles between changes of a rate
}

func (a aimd) Needs(maxPacket int) hwmodel.Needs {
	return hwmodel.Needs{Replies: true, Marking: hwmodel.Marking{Queue: a.Queue, Low: 2 * maxPacket, High: 3 * maxPacket}}
}

func (a aimd) NewController() hwmodel.Controller { return &nic{aimd: a, slowed: map[uint32]*flow{}} }

type nic struct {
	hwmodel.Plain // for the steps that are not given below
	aimd
	slowed map[uint32]*flow // by destination
}

type flow struct {
	rate   float64
	sendAt int64
	marked bool // in this period
}

func (c *nic) OnRequest(_ *hwmodel.NIC, _ int64, s *hwmodel.Slot) {
	if f := c.slowed[s.Destination]; f != nil {
		s.SendAt = f.sendAt
	}
}

func (c *nic) OnSend(n *hwmodel.NIC, now int64, s *hwmodel.Slot) *hwmodel.Packet {
	p := c.Plain.OnSend(n, now, s)
	if f := c.slowed[s.Destination]; f != nil {
		f.sendAt = max(now, f.sendAt) + int64(float64(p.Length)/f.rate)
		s.SendAt = f.sendAt
	}
	return p
}

func (*nic) OnArrival(_ *hwmodel.NIC, _ int64, p *hwmodel.Packet, _ *hwmodel.Assembly, r hwmodel.Reply) hwmodel.Reply {
	return r.Echo(p)
}

func (c *nic) OnReply(n *hwmodel.NIC, now int64, p *hwmodel.Packet) error {
	if p.Mark {
		if c.slowed[p.Source] == nil {
			c.slowed[p.Source] = &flow{rate: 1}
		}
		c.slowed[p.Source].marked = true
		n.SetTimer(min(n.Timer(), now+c.period))
	}
	return c.Plain.OnReply(n, now, p)
}

func (c *nic) OnTimer(n *hwmodel.NIC, now int64) {
	for destination, f := range c.slowed {
		if f.marked {
			f.rate = max(f.rate*3/4, c.Increase)
		} else {
			f.rate += c.Increase
		}
		f.marked = false
		if f.rate < 1 {
			n.SetTimer(now + c.period)
		} else {
			delete(c.slowed, destination)
		}
	}
}
