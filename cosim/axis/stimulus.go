package axis

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// trait is something that a packet may have, and that a design may get wrong.
type trait uint8

const (
	zeros    trait = iota // a word of all zeros
	ones                  // a word of all ones
	repeats               // a word that equals the one before it
	patterns              // a word with a single 1, or a single 0
	withSparseKeep
	withNullBeats
	withoutBytes
	withSparseStrobe
	withUserByBeat
	unroutable
	multicast
	marked     // to be dropped
	oversize   // and so to be dropped
	overflowed // the design was full, and has dropped it
	traitCount

	randomWords = traitCount // in place of one of the first four
)

// traits is a set of them.
type traits uint16

func (s *traits) add(t trait) { *s |= 1 << t }

func (s traits) has(t trait) bool { return s>>t&1 != 0 }

// common holds those that make it likely for two packets to have the same payload.
const common traits = 1<<zeros | 1<<ones | 1<<repeats | 1<<patterns | 1<<withSparseStrobe

// Inputs that send the same words at once make the scoreboard follow every way to tell them
// apart. So special words are rarer among more inputs, and long runs stay within one packet.
const (
	shortRun = 4
	longRun  = 64
)

// stimulus makes the content of packets. Every bit is free to take both values.
type stimulus struct {
	*Switch
	*format
	draws     random.Stream
	enabled   traits // those from withSparseKeep on
	fullBeats bool   // even a packet's last beat keeps every lane
	sources   []wordSource
	outputsOf []uint64 // for each input, those that a copy may go to

	packets   slab[packet]
	beatWords slab[uint64]
	beatEnds  slab[int32]
	payloads  slab[byte]

	// What follows from the Switch.
	grain              int
	broadcast, crowded bool
	headerLanes        pins.Frame // the bits of tkeep and tstrb that a first beat must have; nil without a header
}

// wordSource is the state of one input's words.
type wordSource struct {
	kind     trait // of the present run of words
	left     int
	previous pins.Frame // the last beat of its last packet
}

func newStimulus(s *Switch, f *format, seed uint64) *stimulus {
	st := &stimulus{Switch: s, format: f, draws: random.New(seed, 1<<35), sources: make([]wordSource, s.In.Ports)}
	for i := range st.sources {
		st.sources[i].previous = f.ones
		var outputs uint64
		for output := range s.Out.Ports {
			if s.reaches(i, output) {
				outputs |= 1 << output
			}
		}
		st.outputsOf = append(st.outputsOf, outputs)
	}
	st.grain, st.broadcast = s.Grain(), s.broadcasts()
	// Where random words would often look like those of other inputs, most of them hold their
	// input's number, though the scoreboard does not rely on that.
	st.crowded = f.data.bits-s.Route.Count-s.Length.Count < 12 && s.In.Ports > 8
	if s.headerBits() > 0 {
		st.headerLanes = make(pins.Frame, f.words)
		lanes := (s.headerBits()-1)/f.laneBits + 1
		f.keep.setLow(st.headerLanes, min(lanes, f.keep.bits))
		f.strobe.setLow(st.headerLanes, min(lanes, f.strobe.bits))
	}
	return st
}

// newPacket returns one with that many beats, or as many more as the outputs need.
func (s *stimulus) newPacket(input, output, length int) *packet {
	return s.withAnyWords(s.address(input, output), length)
}

func (s *stimulus) withAnyWords(p *packet, length int) *packet {
	source := &s.sources[p.from]
	source.left = min(source.left, shortRun)
	return s.compose(p, length, s.fullBeats)
}

// packetOf returns one whose words are all whole, and of a kind.
func (s *stimulus) packetOf(kind trait, input, output, length int) *packet {
	source := &s.sources[input]
	source.kind, source.left = kind, length
	return s.compose(s.address(input, output), length, true)
}

// compose draws the beats of a packet that is addressed.
func (s *stimulus) compose(p *packet, length int, endsFull bool) *packet {
	if s.grain > 1 {
		length = (length + s.grain - 1) / s.grain * s.grain
	}
	p.beats.Words, p.beats.Stride = s.beatWords.take(length*s.words, 1024), s.words
	p.ends = s.beatEnds.take(length, 1024)
	for index := range length {
		s.drawWords(p, index)
	}
	s.sources[p.from].previous = p.beats.At(length - 1)
	s.route(p)
	s.label(p)
	s.drawKeep(p, endsFull)
	s.drawStrobe(p)
	if s.Drop.Mark.Count > 0 {
		s.mark(p)
	}
	if p.traits.has(marked) || p.traits.has(oversize) {
		p.to, p.also = Dropped, 0
	}
	s.seal(p)
	return p
}

// seal makes a packet whole from its from, to, also, tdest and beats: it sets tlast, the header and the payload.
func (s *stimulus) seal(p *packet) {
	if len(p.ends)*s.words != len(p.beats.Words) {
		p.ends = s.beatEnds.take(p.beats.Len(), 1024)
	}
	length := p.length()
	if s.headerLanes != nil {
		s.writeHeader(p)
	}
	const spare = 8 // appendPayload writes whole words
	payload := s.payloads.take(length*((s.data.bits+7)/8+s.strobe.bits)+spare, 4096)[:0]
	for index := range length {
		beat := p.beats.At(index)
		s.last.setLow(beat, 0)
		payload = s.appendPayload(payload, beat)
		p.ends[index] = int32(len(payload))
	}
	p.payload = payload
	s.last.setLow(p.beats.At(length-1), 1)
	if len(p.payload) == 0 && s.last.bits == 0 { // nothing marks it, so it may vanish
		p.to, p.also = Dropped, 0
	}
}

// drawWords fills every field of a beat from its input's run of words.
func (s *stimulus) drawWords(p *packet, index int) {
	source, beat := &s.sources[p.from], p.beats.At(index)
	if source.left == 0 {
		s.beginRun(source)
	}
	source.left--
	switch source.kind {
	case zeros: // as the beat is
	case ones:
		copy(beat, s.ones)
	case repeats:
		previous := source.previous
		if index > 0 {
			previous = p.beats.At(index - 1)
		}
		copy(beat, previous)
	default:
		s.draws.Fill(s.data.of(beat))
		s.draws.Fill(beat[s.id.fromWord:]) // the fields between are set later
		if source.kind == patterns {
			s.drawPattern(beat, &s.data)
		} else if s.crowded && !s.draws.OneIn(s.In.Ports/4) {
			s.sign(beat, p.from)
		}
		s.trim(beat)
	}
	if source.kind != randomWords {
		p.traits.add(source.kind)
	}
}

// sign puts an input's number into a beat, above any header if there is room.
func (s *stimulus) sign(beat pins.Frame, input int) {
	place := Bits{s.headerBits(), bits.Len(uint(s.In.Ports - 1))}
	if place.Low+place.Count > s.data.bits {
		place.Low = 0
	}
	putBits(beat, place, uint64(input))
}

func (s *stimulus) beginRun(source *wordSource) {
	source.kind, source.left = randomWords, 1+s.draws.Below(shortRun)
	if !s.draws.OneIn(max(5, s.In.Ports)) {
		return
	}
	source.kind = trait(s.draws.Below(int(patterns) + 1))
	if s.draws.OneIn(32) && !s.waives(interleaving) {
		source.left = 1 + s.draws.Below(longRun)
	}
}

// drawPattern gives a field a single 1, or a single 0.
func (s *stimulus) drawPattern(beat pins.Frame, f *field) {
	f.setLow(beat, s.draws.Below(2)*f.bits)
	bit := s.draws.Below(f.bits)
	f.of(beat)[bit/64] ^= 1 << (bit % 64)
}

// trim clears the bits between a beat's fields.
func (s *stimulus) trim(beat pins.Frame) {
	for i := range beat {
		beat[i] &= s.ones[i]
	}
}

// label sets what stays the same through a packet.
func (s *stimulus) label(p *packet) {
	first := p.beats.At(0)
	if s.OutputID == InputNumber {
		putNumber(s.id.of(first), s.In.Bits["tid"], uint64(s.link(p.from)))
	}
	switch s.OutputDest {
	case Same:
		putNumber(s.dest.of(first), 0, p.tdest)
	case InputNumber:
		putNumber(s.dest.of(first), 0, uint64(s.link(p.from)))
	case OutputNumber:
		putNumber(s.dest.of(first), 0, uint64(s.link(p.to)))
	}
	s.trim(first)
	if p.length() > 1 && s.wants(withUserByBeat, 2) {
		p.traits.add(withUserByBeat)
	}
	steady := s.user.toWord
	if p.traits.has(withUserByBeat) {
		steady = s.dest.toWord
	}
	for index := 1; index < p.length(); index++ {
		copyWords(p.beats.At(index), first, s.id.fromWord, steady)
	}
}

// putNumber replaces all bits from one on.
func putNumber(words pins.Frame, at int, number uint64) {
	word, shift := at/64, at%64
	words[word] = words[word]&hwmodel.Mask(shift) | number<<shift
	for i := range words[word+1:] {
		words[word+1+i] = number >> (64*(i+1) - shift)
	}
}

// wants decides whether a packet gets a trait: one in so many does, if it is enabled.
func (s *stimulus) wants(t trait, oneIn int) bool { return s.enabled.has(t) && s.draws.OneIn(oneIn) }

func (s *stimulus) drawKeep(p *packet, endsFull bool) {
	if s.keep.bits == 0 {
		return
	}
	if p.length() <= shortRun && s.wants(withoutBytes, max(16, 2*s.In.Ports)) {
		p.traits.add(withoutBytes)
		for index := range p.length() {
			clear(s.keep.of(p.beats.At(index)))
		}
		return
	}
	sparse := s.wants(withSparseKeep, 3)
	for index := range p.length() {
		beat := p.beats.At(index)
		switch {
		case sparse:
			s.drawLanes(beat, &s.keep)
			if !s.keep.equal(beat, s.ones) {
				p.traits.add(withSparseKeep)
			}
		case index == p.length()-1 && !endsFull && s.draws.OneIn(2):
			s.keep.setLow(beat, 1+s.draws.Below(s.lanes))
		default:
			s.keep.setLow(beat, s.lanes)
		}
	}
	if s.wants(withNullBeats, 6) {
		s.drawNullBeats(p)
	}
}

// drawLanes chooses at least one.
func (s *stimulus) drawLanes(beat pins.Frame, f *field) {
	clear(f.of(beat))
	for f.isZero(beat) {
		if s.draws.OneIn(2) {
			s.drawPattern(beat, f)
		} else {
			s.draws.Fill(f.of(beat))
			s.trim(beat)
		}
	}
}

// drawNullBeats leaves a packet some data, unless the design has no tlast and may just drop it.
func (s *stimulus) drawNullBeats(p *packet) {
	spared := -1
	if s.last.bits > 0 {
		spared = s.draws.Below(p.length())
	}
	for index := range p.length() {
		if index != spared && s.draws.OneIn(2) {
			clear(s.keep.of(p.beats.At(index)))
			p.traits.add(withNullBeats)
		}
	}
}

func (s *stimulus) drawStrobe(p *packet) {
	if s.strobe.bits == 0 {
		return
	}
	sparse := s.wants(withSparseStrobe, max(3, s.In.Ports/2)) // such beats may hold little to tell them by
	for index := range p.length() {
		beat := p.beats.At(index)
		strobe := s.strobe.of(beat)
		for i := range strobe {
			kept := s.strobe.of(s.ones)[i]
			if s.keep.bits > 0 {
				kept = s.keep.of(beat)[i]
			}
			strobe[i] = kept
			if sparse {
				strobe[i] &= s.draws.Uint64()
			}
			if strobe[i] != kept {
				p.traits.add(withSparseStrobe)
			}
		}
	}
}
