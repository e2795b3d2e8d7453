package axis_test

// length draws a frame's: short, around a packet's, or longer than all buffers together.
func (b *block) length() int {
	most := []int{1, b.maxPacket, b.maxPacket + 2, 3 * b.maxPacket}[b.draws.Below(4)]
	if b.draws.OneIn(20) {
		most = 6 * b.Buffer
	}
	return 1 + b.draws.Below(most)
}

// spells returns a choice for each port that is steady, random or off, and changes now and then.
func (b *block) spells() func(port int) bool {
	thirds := make([]int, b.Ports)
	return func(port int) bool {
		if b.draws.OneIn(50) {
			thirds[port] = b.draws.Below(4)
		}
		return b.draws.Below(3) < thirds[port]
	}
}

// keepsFramesWhole mixes all priorities and lengths, while sources and sinks stall anywhere.
func keepsFramesWhole(b *block) {
	b.offers, b.takes = b.spells(), b.spells()
	for range 600 {
		b.send(frame{
			from: b.draws.Below(b.Ports), address: b.draws.Below(3),
			priority: b.draws.Below(1 << bitsFor(b.Lanes)), beats: b.length(),
		})
	}
	b.drain(len(b.frames))
	for _, f := range b.frames {
		b.require(f.to == f.address, "frame %+v leaves by another output", *f)
	}
}

// meetAtAGate has two frames come to an idle output in the same cycle, or nearly, after a frame of either kind.
func meetAtAGate(b *block) {
	lengths := []int{b.maxPacket, 3 * b.maxPacket}
	for kinds := range 8 {
		for delay := range 4 {
			for first := range 2 {
				b.send(frame{from: 0, beats: lengths[kinds&1]})
				b.drain(len(b.frames))
				b.send(frame{from: first, beats: lengths[kinds>>1&1]})
				b.wait(delay)
				b.send(frame{from: 1 - first, beats: lengths[kinds>>2]})
				b.drain(len(b.frames))
			}
		}
	}
}

// flood queues frames for output 0, of about that many beats in all.
func (b *block) flood(from, priority, beats, total int) {
	for range total / beats {
		b.send(frame{from: from, priority: priority, beats: beats})
	}
}

// sharesAfter returns the frames that output 0 passes for each input, over some cycles after a warm-up.
func (b *block) sharesAfter(warmup, cycles int) []int {
	b.wait(warmup)
	before := len(b.sinks[0].got)
	b.wait(cycles)
	frames := make([]int, b.Ports)
	for _, f := range b.sinks[0].got[before:] {
		frames[f.from]++
	}
	return frames
}

// servesHigherFirst overloads a slow sink. The highest priority gets all of it, and equal ones share it.
func servesHigherFirst(b *block) {
	for high := 1; high < b.Lanes; high++ {
		for _, beats := range []int{1, b.maxPacket, 2 * b.maxPacket} {
			b.reset()
			b.takes = func(int) bool { return b.now%4 == 0 }
			b.flood(0, high-1, beats, 2000)
			b.flood(1, high, beats, 2000)
			b.flood(2, high, beats, 2000)
			got := b.sharesAfter(200, 1000)
			b.require(got[0] == 0 && got[1]+got[2] >= 250/beats-1 && max(got[1], got[2]) <= min(got[1], got[2])+2,
				"with frames of %d beats, an input of priority %d and two above it get %v", beats, high-1, got)
		}
	}
}

// passesABacklog sends an urgent frame while the lowest priority has filled every buffer.
func passesABacklog(b *block) {
	quiet := b.send(frame{from: 2, priority: b.Lanes - 1, beats: 1})
	b.drain(1)
	b.flood(0, 0, b.maxPacket, 2000)
	b.flood(1, 0, b.maxPacket, 2000)
	b.takes = func(int) bool { return b.now%2 == 0 }
	for range 10 {
		b.wait(5*b.Buffer + b.draws.Below(7))
		urgent := b.send(frame{from: 2, priority: b.Lanes - 1, beats: 1})
		b.until("the urgent frame leaves", func() bool { return urgent.taken > 0 })
		// It may wait for a packet in the switch, and for a frame at the sink's pace.
		late := (urgent.left - urgent.began) - (quiet.left - quiet.began)
		b.require(late <= 3*b.maxPacket+2, "an urgent frame is %d cycles late", late)
	}
}

// fillsALink sends a single flow, of frames around every length at which they are cut.
func fillsALink(b *block) {
	for _, beats := range []int{b.maxPacket, b.maxPacket + 1, 2*b.maxPacket - 1, 10 * b.maxPacket} {
		b.reset()
		b.flood(1, 0, beats, 2000)
		got := b.sharesAfter(100, 30*beats)[1]
		b.require(got == 30, "%d frames of %d beats leave in the time of 30", got, beats)
	}
}

// takesTurns sets two inputs with long frames against one with short ones.
func takesTurns(b *block) {
	b.flood(0, 0, 3*b.maxPacket, 4000)
	b.flood(1, 0, 3*b.maxPacket, 4000)
	b.flood(2, 0, 1, 4000)
	got := b.sharesAfter(200, 2000)
	b.require(min(got[0], got[1]) > 0 && max(got[0], got[1]) <= min(got[0], got[1])+1 && got[2] >= got[0]+got[1]-1,
		"two inputs with long frames and one with short ones get %v", got)
}

// sparesOtherOutputs stalls output 0 for good, with input 0's buffer full for it and a long frame for output 1 next.
func sparesOtherOutputs(b *block) {
	b.takes = func(port int) bool { return port != 0 }
	b.flood(0, 0, b.maxPacket, 2*b.Buffer)
	b.send(frame{from: 0, address: 1, beats: 3 * b.maxPacket})
	b.wait(4 * b.Buffer)
	other := b.send(frame{from: 1, address: 1, beats: 3 * b.maxPacket})
	b.until("a frame for a free output leaves", func() bool { return other.taken == other.beats })
}
