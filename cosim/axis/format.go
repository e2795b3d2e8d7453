package axis

import (
	"encoding/binary"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// field is the place of a signal in a beat. One without bits stands for a signal that is not compared.
type field struct {
	name             string
	bits             int
	fromWord, toWord int
}

func (f *field) of(beat pins.Frame) pins.Frame { return beat[f.fromWord:f.toWord] }

func (f *field) bit(beat pins.Frame, index int) bool {
	return beat[f.fromWord+index/64]>>(index%64)&1 != 0
}

func (f *field) isZero(beat pins.Frame) bool {
	for i := f.fromWord; i < f.toWord; i++ {
		if beat[i] != 0 {
			return false
		}
	}
	return true
}

func (f *field) equal(a, b pins.Frame) bool { return sameWords(a, b, f.fromWord, f.toWord) }

// sameWords tells whether two beats agree from one word until before another.
func sameWords(a, b pins.Frame, from, to int) bool {
	for i := from; i < to; i++ {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

// copyWords is copy for a few words, for which a call would cost more than they do.
func copyWords(into, beat pins.Frame, from, to int) {
	for i := from; i < to; i++ {
		into[i] = beat[i]
	}
}

func (f *field) hex(beat pins.Frame) string {
	pin := pins.Pin{Count: 1, Bits: f.bits}
	return pin.Hex(append(slices.Clone(f.of(beat)), 0), 0)
}

// setLow makes that many low bits 1, and the others 0.
func (f *field) setLow(beat pins.Frame, count int) {
	for i := f.fromWord; i < f.toWord; i++ {
		beat[i] = hwmodel.Mask(max(count, 0))
		count -= 64
	}
}

// wire joins a word of a beat to a pin of the bench.
type wire struct {
	word   int
	window pins.Window
}

// format lays out beats as they must leave the design: a field for the compared bits of
// each signal, tdata first. If the sides differ in width, each has a format, with its fields in the same words.
type format struct {
	data, keep, strobe, last, id, dest, user field

	words           int        // of a beat
	ones            pins.Frame // the beat with every bit high
	lanes, laneBits int
	given           *format // that of the outputs, which may be this one

	inputWires, outputWires [][]wire // by port
	inputDest               [][]pins.Window
}

// newFormat returns that of the inputs.
func newFormat(s *Switch, spec *pins.Spec) *format {
	f := layOut(s, spec, s.sent)
	f.lanes, f.laneBits = s.Lanes()
	f.given = f
	if s.Resizes() {
		f.given = layOut(s, spec, s.Compared)
		f.given.lanes, f.given.laneBits = s.OutputLanes()
	}
	return f
}

// sent returns how many bits of a signal a packet holds.
func (s *Switch) sent(signal string) int {
	if s.Resizes() && (signal == "tdata" || signal == "tkeep" || signal == "tstrb") {
		return s.In.Bits[signal]
	}
	return s.Compared(signal)
}

func layOut(s *Switch, spec *pins.Spec, bitsOf func(signal string) int) *format {
	f := &format{
		inputWires:  make([][]wire, s.In.Ports),
		outputWires: make([][]wire, s.Out.Ports),
		inputDest:   make([][]pins.Window, s.In.Ports),
	}
	if pin := spec.Inputs.Find("tdest"); pin != nil {
		for port := range f.inputDest {
			f.inputDest[port] = pin.Windows(port)
		}
	}
	for i, place := range f.fields() {
		name := Signals[i]
		room := max(s.sent(name), s.Compared(name))
		*place = field{name: name, bits: bitsOf(name), fromWord: f.words, toWord: f.words + (room+63)/64}
		f.words = place.toWord
		if name != "tdest" {
			connect(f.inputWires, place, spec.Inputs.Find(name))
		}
		connect(f.outputWires, place, spec.Outputs.Find("m_"+name))
	}
	f.ones = make(pins.Frame, f.words)
	for _, place := range f.fields() {
		place.setLow(f.ones, place.bits)
	}
	return f
}

// fields lists them in the order of Signals.
func (f *format) fields() []*field {
	return []*field{&f.data, &f.keep, &f.strobe, &f.last, &f.id, &f.dest, &f.user}
}

// connect adds the wires between a field and each port's part of a pin, if there is such a pin.
func connect(ports [][]wire, f *field, pin *pins.Pin) {
	if pin == nil {
		return
	}
	bits := min(f.bits, pin.Bits)
	for port := range ports {
		for done := 0; done < bits; done += 64 {
			window := pins.NewWindow(pin.At(port)+done, min(bits-done, 64))
			ports[port] = append(ports[port], wire{f.fromWord + done/64, window})
		}
	}
}

// drive puts one of a packet's beats on the bench's inputs.
func (f *format) drive(in pins.Frame, p *packet, index int) {
	beat := p.beats.At(index)
	wires := f.inputWires[p.from]
	for i := range wires {
		wires[i].window.Put(in, beat[wires[i].word])
	}
	tdest, windows := p.tdest, f.inputDest[p.from]
	for i := range windows {
		windows[i].Put(in, tdest)
		tdest = 0
	}
}

// sample reads the beat that is on an output.
func (f *format) sample(beat, out pins.Frame, port int) {
	wires := f.given.outputWires[port]
	for i := range wires {
		beat[wires[i].word] = wires[i].window.Get(out)
	}
}

// isLast tells whether a beat ends its packet. Without tlast, each one does.
func (f *format) isLast(beat pins.Frame) bool { return f.last.bits == 0 || f.last.bit(beat, 0) }

// isNull tells whether a beat keeps no lane.
func (f *format) isNull(beat pins.Frame) bool { return f.keep.bits > 0 && f.keep.isZero(beat) }

// isFull tells whether every lane of a beat holds data.
func (f *format) isFull(beat pins.Frame) bool {
	return sameWords(beat, f.ones, f.keep.fromWord, f.strobe.toWord)
}

// appendPayload appends what a beat carries: its kept lanes in order, each with its bit of tstrb.
// A lane whose tstrb is low has a place in the packet, but no data.
func (f *format) appendPayload(payload []byte, beat pins.Frame) []byte {
	inBytes := f.lanes == 1 || f.laneBits%8 == 0
	if !inBytes || f.strobe.bits > 0 || !f.isFull(beat) {
		return f.appendLanes(payload, beat, inBytes)
	}
	end := len(payload) + (f.data.bits+7)/8
	for _, word := range f.data.of(beat) {
		payload = binary.LittleEndian.AppendUint64(payload, word)
	}
	return payload[:end]
}

// appendLanes is appendPayload for any beat.
func (f *format) appendLanes(payload []byte, beat pins.Frame, inBytes bool) []byte {
	bytes := pins.Frames{Words: beat}.Bytes()
	if f.laneBits == 8 && f.strobe.bits == 0 {
		for i, kept := range f.keep.of(beat) {
			for lane := range members(kept) {
				payload = append(payload, bytes[64*i+lane])
			}
		}
		return payload
	}
	laneBytes := (f.laneBits + 7) / 8
	for lane := range f.lanes {
		if f.keep.bits > 0 && !f.keep.bit(beat, lane) {
			continue
		}
		switch {
		case f.strobe.bits > 0 && !f.strobe.bit(beat, lane):
			payload = append(payload, make([]byte, laneBytes+1)...)
			continue
		case inBytes:
			payload = append(payload, bytes[lane*laneBytes:][:laneBytes]...)
		default:
			for done := 0; done < f.laneBits; done += 8 {
				payload = append(payload, byte(beat.Get(lane*f.laneBits+done, min(f.laneBits-done, 8))))
			}
		}
		if f.strobe.bits > 0 {
			payload = append(payload, 1)
		}
	}
	return payload
}
