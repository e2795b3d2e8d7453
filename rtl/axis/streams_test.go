package axis_test

// frame is known by its number, which its beats carry beside their own.
type frame struct {
	from, address, priority, beats int

	number, to  int // to is -1 until it begins to leave
	sent, taken int // beats
	began, left int // the cycles in which its first beat was taken, at the input and at the output
}

func (f *frame) word(beat int) uint64 { return uint64(f.number<<16 | beat) }

type source struct {
	waiting []*frame
	valid   bool
}

type sink struct {
	leaving *frame
	valid   bool // a beat was offered and not taken
	got     []*frame
	latest  map[[2]int]int // the number of the last frame, by input and priority
}

// streams checks that frames leave whole, once, and in order within an input and a priority.
type streams struct {
	frames  []*frame
	sources []source
	sinks   []sink
	// Each tells whether a port may go on in this cycle. If nil, it may.
	offers, takes func(port int) bool
	delivered     int
	lastBeat      int
}

func newStreams(ports int) streams {
	s := streams{sources: make([]source, ports), sinks: make([]sink, ports)}
	for port := range s.sinks {
		s.sinks[port].latest = map[[2]int]int{}
	}
	return s
}

func (b *block) send(f frame) *frame {
	f.number, f.to = len(b.frames), -1
	b.frames = append(b.frames, &f)
	b.sources[f.from].waiting = append(b.sources[f.from].waiting, &f)
	return &f
}

func (b *block) driveStreams() {
	for port := range b.Ports {
		s := &b.sources[port]
		s.valid = s.valid || len(s.waiting) > 0 && (b.offers == nil || b.offers(port))
		b.setBit("s_axis_tvalid", port, s.valid)
		b.setBit("m_axis_tready", port, b.takes == nil || b.takes(port))
		// Only a frame's first beat gives these.
		b.set("s_axis_tdest", port, b.draws.Uint64())
		b.set("s_axis_priority", port, b.draws.Uint64())
		if !s.valid {
			continue
		}
		f := s.waiting[0]
		b.set("s_axis_tdata", port, f.word(f.sent))
		b.setBit("s_axis_tlast", port, f.sent == f.beats-1)
		if f.sent == 0 {
			b.set("s_axis_tdest", port, uint64(f.address))
			b.set("s_axis_priority", port, uint64(f.priority))
		}
	}
}

func (b *block) watchStreams() {
	for port := range b.Ports {
		b.watchSource(port)
		b.watchSink(port)
	}
}

func (b *block) watchSource(port int) {
	s := &b.sources[port]
	if !s.valid || !b.high("s_axis_tready", port) {
		return
	}
	f := s.waiting[0]
	if f.sent == 0 {
		f.began = b.now
	}
	f.sent++
	if f.sent == f.beats {
		s.waiting = s.waiting[1:]
	}
	s.valid, b.lastBeat = false, b.now
}

func (b *block) watchSink(port int) {
	s := &b.sinks[port]
	if !b.high("m_axis_tvalid", port) {
		b.require(!s.valid, "output %d withdraws a beat", port)
		return
	}
	word := b.get("m_axis_tdata", port)
	if s.leaving == nil {
		s.leaving = b.beginsToLeave(port, int(word>>16))
	}
	f := s.leaving
	b.require(word == f.word(f.taken), "output %d shows %#x inside frame %+v", port, word, *f)
	b.require(b.high("m_axis_tlast", port) == (f.taken == f.beats-1), "tlast is wrong in frame %+v", *f)
	b.require(int(b.get("m_axis_tid", port)) == f.from, "tid is wrong in frame %+v", *f)
	b.require(int(b.get("m_axis_priority", port)) == b.priorityOf(f), "the priority is wrong in frame %+v", *f)
	s.valid = b.pins["m_axis_tready"].Get(b.in.At(0), port) == 0
	if s.valid {
		return
	}
	if f.taken == 0 {
		f.left = b.now
	}
	f.taken++
	b.lastBeat = b.now
	if f.taken == f.beats {
		s.leaving, s.got = nil, append(s.got, f)
		b.delivered++
	}
}

func (b *block) priorityOf(f *frame) int { return min(f.priority, b.Lanes-1) }

func (b *block) beginsToLeave(port, number int) *frame {
	b.require(number < len(b.frames) && b.frames[number].to < 0, "output %d begins frame %d anew", port, number)
	f := b.frames[number]
	flow := [2]int{f.from, b.priorityOf(f)}
	b.require(number >= b.sinks[port].latest[flow], "frame %+v was overtaken", *f)
	b.sinks[port].latest[flow] = number
	f.to = port
	return f
}

// drain waits until that many frames have left, and then a little for any that should not.
func (b *block) drain(frames int) {
	b.until("every frame has left", func() bool { return b.delivered >= frames })
	b.wait(60)
	b.require(b.delivered == frames, "%d frames left, want %d", b.delivered, frames)
}
