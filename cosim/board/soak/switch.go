package soak

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// neighbours is soak_switch.sv.
func neighbours(s sizes) Constraint {
	return Constraint{
		Module: "soak_switch", Params: append(s.pass("Ports"), s.pass(linkParams...)...),
		Drives:  []string{"in_valid", "in_head", "in_header", "out_credit", "reg_write", "reg_bank", "reg_index"},
		Watches: []string{"in_credit", "out_head", "out_header"},
		start: func() twin {
			l, ports := linkOf(s), s.get("Ports")
			word := func(name string) int { return s.Inputs.Find(name).Word }
			return (&neighbourhood{
				credits: credits{link: l}, all: hwmodel.Mask(ports),
				anyPort: below(ports), anyLane: below(l.lanes), lengths: below(l.maxPacket),
				write: word("reg_write"), bank: word("reg_bank"), index: word("reg_index"),
			}).drive
		},
	}
}

type neighbourhood struct {
	credits
	anyPort, anyLane, lengths limit
	write, bank, index        int

	all, streaming uint64
	now            uint8
	tails          [256]uint64 // by cycle, the ports whose packet ends
	spent          [hwmodel.MaxPorts][hwmodel.MaxLanes]int32
}

const writableBanks = 0b1111_1111_0110_0001

func (n *neighbourhood) drive(k *knobs, out, next pins.Frame) {
	next[n.bank], next[n.index] = k.noise&15, k.noise>>4&n.anyPort.ones
	if k.noise>>12&15 == 0 {
		next[n.write] = writableBanks >> next[n.bank] & 1
	}
	n.repay(k, next)
	for heads := out[n.outHead]; heads != 0; heads &= heads - 1 {
		port := bits.TrailingZeros64(heads)
		header := n.ports[port].outHeader.Get(out)
		n.earn(port, int(n.lane.get(header)), int(n.length.get(header)))
	}
	for c := range n.returned.All(out) {
		n.spent[c.Element&63][c.Field&15] -= int32(c.Value)
	}
	n.send(k, next)
}

func (n *neighbourhood) send(k *knobs, next pins.Frame) {
	var heads uint64
	for idle := k.willing() & n.all &^ n.streaming; idle != 0; idle &= idle - 1 {
		port := bits.TrailingZeros64(idle) & 63
		header := k.draw(port)
		lane := n.anyLane.of(n.lane.get(header))
		spent := &n.spent[port][lane&15]
		if int(*spent) > n.buffer-n.maxPacket {
			continue
		}
		length, destination := n.lengths.of(n.length.get(header))+1, n.anyPort.of(n.destination.get(header))
		if k.is(hot) {
			destination = 0
		}
		header = n.destination.with(n.length.with(n.lane.with(header, lane), length), destination)
		n.ports[port].inHeader.Or(next, n.via.with(n.source.with(header, n.anyPort.of(n.source.get(header))), 0))
		*spent += int32(length)
		n.tails[n.now+uint8(length-1)] |= 1 << port
		heads |= 1 << port
	}
	n.streaming |= heads
	next[n.inHead], next[n.inValid] = heads, n.streaming
	n.streaming &^= n.tails[n.now]
	n.tails[n.now] = 0
	n.now++
}
