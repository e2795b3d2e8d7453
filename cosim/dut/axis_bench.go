package dut

import (
	"fmt"
	"slices"
	"strings"

	"hwsim/cosim/axis"
)

// inBench connects the design to the bench of package axis.
func (w *wrapper) inBench() (*axis.Switch, error) {
	for _, signal := range w.Ignore {
		if !slices.Contains(axis.Signals[1:], signal) {
			return nil, w.file.Blame("ignore", "want any of %s, not %q", strings.Join(axis.Signals[1:], ", "), signal)
		}
	}
	in, err := w.findSide("axis.inputs", "input", w.AXIS.Inputs)
	if err != nil {
		return nil, err
	}
	out, err := w.findSide("axis.outputs", "output", w.AXIS.Outputs)
	if err != nil {
		return nil, err
	}
	s, err := w.describe(in, out)
	if err != nil {
		return nil, err
	}
	if err := w.connectBasics("clk_i"); err != nil {
		return nil, err
	}
	w.line("assign rst_o = rst_i;")
	for _, input := range in.streams() {
		w.connectSource(input)
	}
	for _, output := range out.streams() {
		w.connectSink(output, s)
	}
	return s, nil
}

// stream is one of a set's.
type stream struct {
	*side
	set
	number, place int // in its side, and in its set
}

func (s *side) streams() (streams []stream) {
	for _, set := range s.sets {
		for place := range set.ports["tvalid"].Width() {
			streams = append(streams, stream{s, set, len(streams), place})
		}
	}
	return streams
}

// atBench returns a stream's part of a pin of the bench, named by a format such as "s_%s_o".
func (s stream) atBench(format, signal string) string {
	width := max(s.Bits[signal], 1)
	return fmt.Sprintf(format+"[%d+:%d]", signal, s.number*width, width)
}

// atDesign returns a stream's part of one of the design's ports, which it marks as driven.
func (w *wrapper) atDesign(s stream, signal string) string {
	width := s.ports[signal].Width() / s.ports["tvalid"].Width()
	return w.bitsAtDesign(s, signal, 0, width)
}

// bitsAtDesign is atDesign for some of the stream's bits.
func (w *wrapper) bitsAtDesign(s stream, signal string, first, count int) string {
	p := s.ports[signal]
	width := p.Width() / s.ports["tvalid"].Width()
	w.driven[p.Name] = "axis"
	return fmt.Sprintf("%s[%d+:%d]", w.wire(p), s.place*width+first, count)
}

// absentValue returns what AXI4-Stream assumes of a signal that a source lacks.
func absentValue(signal string) string {
	if signal == "tkeep" || signal == "tstrb" || signal == "tlast" {
		return "'1"
	}
	return "'0"
}

func (w *wrapper) connectSource(s stream) {
	var pushed, offered []string
	width := 0
	for _, signal := range axis.Signals {
		if s.Bits[signal] > 0 {
			pushed = append(pushed, s.atBench("%s_i", signal))
			offered = append(offered, s.atBench("s_%s_o", signal))
			width += s.Bits[signal]
			w.line("assign %s = %s;", w.atDesign(s, signal), s.atBench("s_%s_o", signal))
		} else if s.ports[signal] != nil { // it is ignored
			w.line("assign %s = %s;", w.atDesign(s, signal), absentValue(signal))
		}
	}
	valid, ready, last := s.atBench("s_%s_o", "tvalid"), "1'b1", "1'b1"
	if s.Bits["tready"] > 0 {
		ready = w.atDesign(s, "tready")
	}
	if s.Bits["tlast"] > 0 {
		last = s.atBench("s_%s_o", "tlast")
	}
	w.line("assign %s = %s;", w.atDesign(s, "tvalid"), valid)
	w.line("assign %s = %s && %s;", s.atBench("s_%s_o", "tready"), valid, ready)
	const source = "hwsim_axis_source #(%d) source%d (clk_i, rst_i, halt_i, push_i[%[2]d], {%s}, pause_i[%[2]d], " +
		"%[4]s, %s, {%s}, %s);"
	w.line(source, width, s.number, strings.Join(pushed, ", "), valid, ready, strings.Join(offered, ", "), last)
}

func (w *wrapper) connectSink(s stream, design *axis.Switch) {
	for _, signal := range axis.Signals {
		if s.Bits[signal] == 0 {
			continue
		}
		shown, value := s.atBench("m_%s_o", signal), w.atDesign(s, signal)
		if mask := w.meaningful(s, design, signal); mask != "" {
			value += " & " + mask
		}
		if compared := design.Compared(signal); compared < s.Bits[signal] {
			const probe = "hwsim_axis_probe #(%d, %d) %s%d (%s, %s);"
			w.line(probe, s.Bits[signal], compared, signal, s.number, value, shown)
		} else {
			w.line("assign %s = %s;", shown, value)
		}
	}
	valid, ready := s.atBench("m_%s_o", "tvalid"), s.atBench("m_%s_o", "tready")
	w.line("assign %s = watch_i && %s;", valid, w.atDesign(s, "tvalid"))
	if s.Bits["tready"] == 0 {
		w.line("assign %s = 1'b1;", ready)
		return
	}
	w.line("assign %s = %s;", w.atDesign(s, "tready"), ready)
	w.line("hwsim_axis_sink sink%d (clk_i, rst_i, ready_i[%[1]d], wary_i[%[1]d], %s, %s);", s.number, valid, ready)
}

// meaningful returns the mask of an output signal's bits that mean something in a beat, or "" if all do.
// The others may be anything, even unknown, so the bench shows them as 0.
func (w *wrapper) meaningful(s stream, design *axis.Switch, signal string) string {
	lanes, laneBits := design.Lanes()
	var qualifiers []string
	for _, qualifier := range []string{"tkeep", "tstrb"} {
		if design.Compared(qualifier) > 0 && (signal == "tdata" || qualifier == "tkeep") {
			qualifiers = append(qualifiers, qualifier)
		}
	}
	switch {
	case qualifiers == nil:
		return ""
	case signal == "tstrb" && design.Compared(signal) > 0:
		return w.bitsAtDesign(s, "tkeep", 0, lanes)
	case signal == "tuser":
		return fmt.Sprintf("{%d{|%s}}", s.Bits[signal], w.bitsAtDesign(s, "tkeep", 0, lanes))
	case signal != "tdata":
		return ""
	}
	var masks []string
	for lane := lanes - 1; lane >= 0; lane-- {
		var conditions []string
		for _, qualifier := range qualifiers {
			conditions = append(conditions, w.bitsAtDesign(s, qualifier, lane, 1))
		}
		bits := min(laneBits, s.Bits[signal]-lane*laneBits)
		masks = append(masks, fmt.Sprintf("{%d{%s}}", bits, strings.Join(conditions, " & ")))
	}
	return "{" + strings.Join(masks, ", ") + "}"
}
