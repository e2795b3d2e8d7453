package axis

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// packet describes one that was sent. All that its beats hold follows from this.
type packet struct {
	from, to, beats int
	serial          int64 // among its input's
	created         int64 // the cycle of its message, if it is a message's last packet; else -1

	offered   int64 // the cycle
	rank      int64 // among those offered for its output
	delivered bool
}

func (p *packet) String() string {
	return fmt.Sprintf("packet %d of input %d (for output %d, %s, offered at cycle %d)", p.serial, p.from, p.to, beats(p.beats), p.offered)
}

func beats(count int) string {
	if count == 1 {
		return "1 beat"
	}
	return fmt.Sprint(count, " beats")
}

// signal is one that goes with a beat.
type signal struct {
	name     string
	at       int      // in a beat
	in, out  pins.Pin // at the bench
	compared int      // bits; 0 if it is not carried
}

// format makes and compares beats. A beat is a frame with each of the input's signals.
type format struct {
	signals    []signal // tdata first
	words      int
	seed       uint64
	routes     []uint64
	sourceBits int // the low ones of a packet's first tdata, which name its input
	lanes      int // of tdata, each with a bit of tkeep; 1 if every beat is full
	scratch    pins.Frame
}

func newFormat(s *Switch, spec *pins.Spec, seed uint64, lengths bool) *format {
	f := &format{seed: seed, routes: s.Routes, sourceBits: bits.Len(uint(s.In.Ports - 1)), lanes: 1}
	for _, name := range Signals {
		if s.In.Bits[name] == 0 {
			continue
		}
		g := signal{name: name, at: 64 * f.words, in: *spec.Inputs.Find(name)}
		if s.carries(name) {
			g.out = *spec.Outputs.Find("m_" + name)
			g.compared = min(g.in.Bits, g.out.Bits)
		}
		f.signals, f.words = append(f.signals, g), f.words+(g.in.Bits+63)/64
	}
	if keep, data := s.In.Bits["tkeep"], s.In.Bits["tdata"]; lengths && s.carries("tkeep") && data == 8*keep && s.Out.Bits["tkeep"] == keep {
		f.lanes = keep
	}
	f.words++
	f.scratch = make(pins.Frame, f.words)
	return f
}

// beat returns one of a packet's, and the bits of its tdata that count. The next call reuses the frame.
func (f *format) beat(p *packet, index int) (beat pins.Frame, kept int) {
	beat, kept = f.scratch, f.signals[0].in.Bits
	draws := random.Stream(random.Mix(f.seed + uint64(p.serial)<<16 + uint64(p.from)<<10 + uint64(index)))
	draws.Fill(beat[:f.words-1])
	last := index == p.beats-1
	if last && f.lanes > 1 {
		kept = 8 * (1 + draws.Below(f.lanes))
	}
	for i := range f.signals {
		g := &f.signals[i]
		words := beat[g.at/64:][:(g.in.Bits+63)/64]
		switch g.name {
		case "tdata":
			if index == 0 {
				words[0] = words[0]>>f.sourceBits<<f.sourceBits | uint64(p.from)
			}
		case "tkeep", "tstrb":
			for w := range words {
				if words[w] = ^uint64(0); f.lanes > 1 {
					words[w] = ^(^uint64(0) << max(kept/8-64*w, 0))
				}
			}
		case "tlast":
			if words[0] = 0; last {
				words[0] = 1
			}
		case "tid":
			clear(words)
			words[0] = uint64(p.from)
		case "tdest":
			clear(words)
			words[0] = f.routes[p.to]
		default:
			if g.compared == 0 {
				clear(words)
			}
		}
	}
	return beat, kept
}

// drive puts a packet's beat on the bench's inputs.
func (f *format) drive(in pins.Frame, p *packet, index int) {
	beat, _ := f.beat(p, index)
	for i := range f.signals {
		g := &f.signals[i]
		in.Copy(g.in.At(p.from), beat, g.at, g.in.Bits)
	}
}

// sample appends the beat that is on an output.
func (f *format) sample(got []uint64, out pins.Frame, port int) []uint64 {
	got = slices.Grow(got, f.words)[:len(got)+f.words]
	for i := range f.signals {
		g := &f.signals[i]
		pins.Frame(got[len(got)-f.words:]).Copy(g.at, out, g.out.At(port), g.compared)
	}
	return got
}

// source returns the input that sampled beats name.
func (f *format) source(got []uint64) int { return int(got[0] & (1<<f.sourceBits - 1)) }

// difference says how sampled beats differ from a packet's, over the length that both have.
type difference struct {
	bits   int
	beat   int     // the first that differs
	signal *signal // its first
}

func (f *format) compare(p *packet, got []uint64) (d difference) {
	for index := range min(p.beats, len(got)/f.words) {
		want, kept := f.beat(p, index)
		for i := range f.signals {
			g := &f.signals[i]
			if i > 0 {
				kept = g.compared
			}
			for done := 0; done < kept; done += 64 {
				word := (g.at + done) / 64
				wrong := (want[word] ^ got[index*f.words+word]) & hwmodel.Mask(min(kept-done, 64))
				if wrong != 0 && d.bits == 0 {
					d.beat, d.signal = index, g
				}
				d.bits += bits.OnesCount64(wrong)
			}
		}
	}
	return d
}

func (f *format) matches(p *packet, got []uint64) bool {
	return len(got) == p.beats*f.words && f.compare(p, got).bits == 0
}

// describe says what is wrong with beats that should have been a packet's.
func (f *format) describe(p *packet, got []uint64) string {
	d := f.compare(p, got)
	if d.bits == 0 {
		return "it has " + beats(len(got)/f.words)
	}
	g := d.signal
	want, _ := f.beat(p, d.beat)
	shown := pins.Pin{Count: 1, Bits: g.compared, Word: g.at / 64}
	text := fmt.Sprintf("in beat %d, %s is %s, want %s", d.beat, g.name, shown.Hex(got[d.beat*f.words:], 0), shown.Hex(want, 0))
	if g.name != "tdata" && g.name != "tlast" {
		text += fmt.Sprintf("; if the design does not carry %s, put that under `ignore`", g.name)
	}
	return text
}
