package nic

import (
	"slices"

	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// randomNetwork takes the place of a switch, and does all that a real network may, and often: it delays and
// reorders packets, drops speculative ones, marks data, and withholds credits.
type randomNetwork struct {
	unit.Spells
	link   hwmodel.Link
	socket *fabric.Socket
	stalls bool
	ports  []networkPort
	cycle  int64

	// In this spell:
	mostDelay         int    // cycles
	dropping, marking int    // eighths of the packets
	stalled           uint64 // lanes that get no credits
}

type networkPort struct {
	waiting [hwmodel.MaxLanes][]delayed
	spent   [hwmodel.MaxLanes]int // credits of the NIC that it leads to
	owed    [hwmodel.MaxLanes]int // to that NIC
	freeAt  int64
}

type delayed struct {
	packet *hwmodel.Packet
	due    int64
	from   *networkPort // that gets its credits; nil for the NACK of a dropped one
}

func (n *randomNetwork) Arrive(port int, p *hwmodel.Packet) {
	d := delayed{packet: p, due: n.cycle + int64(n.Below(n.mostDelay+1)), from: &n.ports[port]}
	if int(p.Lane) >= n.link.Lanes.Lossless() && n.Below(8) < n.dropping {
		d.from.owed[p.Lane] += int(p.Length)
		d.from = nil
		p.Answer(p, hwmodel.Nack)
	} else if p.Kind == hwmodel.Data && n.Below(8) < n.marking {
		p.Mark = true
	}
	queue := &n.ports[p.Destination].waiting[p.Lane]
	*queue = append(*queue, d)
}

func (n *randomNetwork) Credit(port, lane, flits int) { n.ports[port].spent[lane] -= flits }

func (n *randomNetwork) Cycle(cycle int64) error {
	n.cycle = cycle
	if kind, begins := n.NextCycle(4); begins {
		n.beginSpell(kind)
	}
	lanes := n.link.Lanes.Count
	for port := range n.ports {
		p := &n.ports[port]
		for lane := range mask.Members(hwmodel.Mask(lanes) &^ n.stalled) {
			if flits := min(p.owed[lane], n.link.MaxPacket); flits > 0 {
				p.owed[lane] -= flits
				n.socket.Repay(port, lane, flits)
			}
		}
		if cycle >= p.freeAt {
			n.forward(port, n.Below(lanes))
		}
	}
	return nil
}

// beginSpell draws how bad things are. A spell of kind 0 stalls some lanes too.
func (n *randomNetwork) beginSpell(kind int) {
	n.mostDelay = n.Below(8*n.link.MaxPacket+8) >> n.Below(4)
	n.dropping = n.Below(9) >> n.Below(3)
	n.marking = n.Below(9) >> n.Below(4)
	n.stalled = 0
	if kind == 0 && n.stalls {
		n.stalled = n.Sparse(n.Below(3))
	}
}

// forward sends one of the first few packets that are due, trying the lanes from one on.
// Replies keep their order, as they do on their one path through a real network.
func (n *randomNetwork) forward(port, firstLane int) {
	const reach = 6
	p, lanes := &n.ports[port], &n.link.Lanes
	for step := range lanes.Count {
		lane := (firstLane + step) % lanes.Count
		queue := p.waiting[lane]
		if len(queue) == 0 || n.link.Buffer-p.spent[lane] < n.link.MaxPacket {
			continue
		}
		i := 0
		if lane > 0 || lanes.Control == 0 {
			i = n.Below(min(len(queue), reach))
		}
		d := queue[i]
		if d.due > n.cycle {
			continue
		}
		flits := int(d.packet.Length)
		p.waiting[lane] = slices.Delete(queue, i, i+1)
		p.freeAt = n.cycle + int64(flits)
		p.spent[lane] += flits
		if d.from != nil {
			d.from.owed[lane] += flits
		}
		n.socket.Send(port, d.packet)
		return
	}
}
