package soak

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// neighbours is soak_switch.sv.
func neighbours(s sizes) Law {
	return Law{
		Module: "soak_switch", Params: append(s.pass("Ports"), s.pass(linkParams...)...),
		Drives:  []string{"in_valid", "in_head", "in_header", "out_credit", "reg_write", "reg_bank", "reg_index"},
		Watches: []string{"in_credit", "out_head", "out_header"},
		start: func() twin {
			l, ports, word := linkOf(s), s.get("Ports"), func(name string) int { return s.Inputs.Find(name).Word }
			return (&neighbourhood{
				credits: credits{link: l}, all: hwmodel.Mask(ports), ports: below(ports), anyLane: below(l.lanes), lengths: below(l.maxPacket),
				write: word("reg_write"), bank: word("reg_bank"), index: word("reg_index"),
			}).drive
		},
	}
}

type neighbourhood struct {
	credits
	ports, anyLane, lengths limit
	write, bank, index      int

	all, streaming uint64
	now            uint8
	tails          [256]uint64                                // by cycle, the ports whose packet ends
	spent          [hwmodel.MaxPorts * hwmodel.MaxLanes]int32 // in the order of the credit pins
}

const writableBanks = 0b1111_1111_0110_0001

func (n *neighbourhood) drive(w *weather, out, next pins.Frame) {
	next[n.bank], next[n.index] = w.noise&15, w.noise>>4&n.ports.ones
	if w.noise>>12&15 == 0 {
		next[n.write] = writableBanks >> next[n.bank] & 1
	}
	n.repay(w, next)
	for heads := out[n.outHead.Word]; heads != 0; heads &= heads - 1 {
		port := bits.TrailingZeros64(heads)
		header := n.outHeader.Get(out, port)
		n.earn(port, int(n.lane.get(header)), int(n.length.get(header)))
	}
	n.takeCredits(out)
	n.send(w, next)
}

// takeCredits visits only the lanes that get some.
func (n *neighbourhood) takeCredits(out pins.Frame) {
	base, end := n.inCredit.At(0), n.inCredit.Width()
	for at := 0; at < end; {
		if rest := out.Get(base+at, min(end-at, 64)); rest == 0 {
			at += 64
		} else {
			lane := int(uint32(at+bits.TrailingZeros64(rest)) / uint32(n.creditBits))
			n.spent[lane] -= int32(out.Get(base+lane*n.creditBits, n.creditBits))
			at = (lane + 1) * n.creditBits
		}
	}
}

func (n *neighbourhood) send(w *weather, next pins.Frame) {
	var heads uint64
	for idle := w.willing() & n.all &^ n.streaming; idle != 0; idle &= idle - 1 {
		port := bits.TrailingZeros64(idle) & 63
		header := w.draw(port) & hwmodel.Mask(n.inHeader.Bits)
		lane := n.anyLane.of(n.lane.get(header))
		spent := &n.spent[port*n.lanes+int(lane)]
		if int(*spent) > n.buffer-n.maxPacket {
			continue
		}
		length, destination := n.lengths.of(n.length.get(header))+1, n.ports.of(n.destination.get(header))
		if w.is(hot) {
			destination = 0
		}
		header = n.destination.with(n.length.with(n.lane.with(header, lane), length), destination)
		next.Or(n.inHeader.At(port), n.via.with(n.source.with(header, n.ports.of(n.source.get(header))), 0))
		*spent += int32(length)
		n.tails[n.now+uint8(length-1)] |= 1 << port
		heads |= 1 << port
	}
	n.streaming |= heads
	next[n.inHead.Word], next[n.inValid.Word] = heads, n.streaming
	n.streaming &^= n.tails[n.now]
	n.tails[n.now], n.now = 0, n.now+1
}
