package axis_test

import (
	"maps"
	"slices"

	"hwsim/cosim/regmap"
	"hwsim/hwmodel"
	"hwsim/internal/must"
)

// word is half of a register, as the declaration has it. The zero value is no register at all.
type word struct {
	readable, writable bool
	mask, value        uint64
}

// words returns those of every register, and of the addresses beside them and of their aliases.
func (s size) words() map[uint32]*word {
	words := map[uint32]*word{}
	for bank := range 16 {
		for _, index := range []int{0, 1, 5, s.Ports, s.Lanes, s.Rules, 64, 2048, 4095} {
			address := regmap.Register{Bank: bank}.Address(index)
			words[address], words[address+4] = &word{}, &word{}
		}
	}
	for _, r := range regmap.All {
		if r.Circuits || r.Counter && s.CounterBits == 0 {
			continue
		}
		mask := hwmodel.Mask(r.Width(s.Sizes))
		for n := range r.Count(s.Sizes) {
			words[r.Address(n)] = &word{readable: true, writable: !r.Counter, mask: mask & 0xffffffff}
			words[r.Address(n)+4] = &word{readable: true, writable: !r.Counter, mask: mask >> 32}
		}
	}
	return words
}

func (w *word) store(data, strobes uint64) {
	for b := range 4 {
		if bits := uint64(0xff) << (8 * b) & w.mask; w.writable && strobes>>b&1 != 0 {
			w.value = w.value&^bits | data&bits
		}
	}
}

var responses = map[bool]uint64{true: okay, false: slaveError}

// readsBack writes half of the words while it reads the others, in turn, and resets in the middle of accesses.
func readsBack(b *block) {
	words := b.words()
	addresses := slices.Sorted(maps.Keys(words))
	for round := range 6 {
		b.hurried = round == 2
		var reads, writes []*access
		for i, address := range addresses {
			// Neighbours are the halves of a register, and must be written in different rounds too.
			switch {
			case (i+round)%2 == 0:
				reads = append(reads, b.startRead(address))
			case round < 2:
				writes = append(writes, b.startWrite(address, 0xffffffff, 0xf))
			default:
				writes = append(writes, b.startWrite(address, b.draws.Uint64(), b.draws.Uint64()))
			}
		}
		b.finishAccesses()
		b.checkAnswers(words, reads, writes)
		if b.hurried {
			b.require(reads[1].answered < writes[9].answered && writes[1].answered < reads[9].answered,
				"reads and writes do not take turns")
		}
	}
	b.startWrite(addresses[0], 1, 0xf)
	b.startRead(addresses[0])
	b.until("a response is offered", func() bool { return b.b.valid || b.r.valid })
	b.reset()
	var reads []*access
	for _, address := range addresses {
		reads = append(reads, b.startRead(address))
	}
	b.finishAccesses()
	b.checkAnswers(b.words(), reads, nil)
}

func (b *block) checkAnswers(words map[uint32]*word, reads, writes []*access) {
	for _, read := range reads {
		w := words[uint32(read.address)]
		b.require(read.data == w.value && read.response == responses[w.readable],
			"%#x reads as %#x with response %d, want %+v", read.address, read.data, read.response, *w)
	}
	for _, write := range writes {
		w := words[uint32(write.address)]
		b.require(write.response == responses[w.writable], "a write to %#x has response %d", write.address, write.response)
		w.store(write.data, write.strobes)
	}
}

// address returns that of the nth register of a row.
func address(name string, n int) uint32 { return must.Get(regmap.Find(name)).Address(n) }

func (b *block) writeRule(n int, rule hwmodel.Rule) {
	digit := regmap.DigitShift.With(uint64(rule.Shift)) | regmap.DigitWidth.With(uint64(rule.DigitBits))
	b.write(address("rule_first", n), uint64(rule.First))
	b.write(address("rule_last", n), uint64(rule.Last))
	b.write(address("rule_digit", n), digit)
	b.write(address("rule_ports", n), rule.Ports)
}

// routesAndCounts sends to every address from 0 to 31, which two rules cover in part.
func routesAndCounts(b *block) {
	b.writeRule(0, hwmodel.Rule{First: 20, Last: 21, Ports: 0b001})
	b.writeRule(1, hwmodel.Rule{First: 16, Last: 27, Shift: 1, DigitBits: 1, Ports: 0b110})
	ruled := map[int]int{16: 1, 17: 1, 18: 2, 19: 2, 20: 0, 21: 0, 22: 2, 23: 2, 24: 1, 25: 1, 26: 2, 27: 2}
	outputOf := func(address int) int {
		if output, covered := ruled[address]; covered {
			return output
		} else if address < b.Ports {
			return address
		}
		return -1
	}
	counts := map[uint32]uint64{}
	routed := 0
	for range 300 {
		f := b.send(frame{from: b.draws.Below(b.Ports), address: b.draws.Below(32), beats: 1 + b.draws.Below(3*b.maxPacket)})
		counts[address("received", f.from)]++
		if to := outputOf(f.address); to < 0 {
			counts[address("dropped", f.from)]++
		} else {
			counts[address("sent", to)]++
			routed++
		}
	}
	b.takes = func(int) bool { return b.draws.OneIn(2) }
	b.drain(routed)
	for _, f := range b.frames {
		b.require(f.to == outputOf(f.address), "frame %+v should leave by %d", *f, outputOf(f.address))
	}
	for _, name := range []string{"received", "dropped", "sent"} {
		for port := range b.Ports {
			got, want := b.read(address(name, port)), counts[address(name, port)]&hwmodel.Mask(b.CounterBits)
			b.require(got == want, "%s at port %d reads %d, want %d", name, port, got, want)
		}
	}
}

// reroutesBetweenFrames keeps changing a rule under long frames, which must still leave whole.
func reroutesBetweenFrames(b *block) {
	b.writeRule(0, hwmodel.Rule{First: 16, Last: 16, Ports: 0b01})
	for i := range 30 {
		b.send(frame{from: i % 2, address: 16, beats: 10 * b.maxPacket})
	}
	for change := 0; b.delivered < len(b.frames) && change < 100*b.maxPacket; change++ {
		b.write(address("rule_ports", 0), 1<<(change%2))
	}
	b.drain(len(b.frames))
	b.require(b.sinks[0].got != nil && b.sinks[1].got != nil, "all frames left by one output")
}
