package dut

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"hwsim/cosim/axis"
)

// bench writes the modules of package axis around a design. Each stream has wires of its own, such as s3_tdata.
type bench struct {
	drivers
	design *axis.Switch
}

// The instances that a stream may have. Each takes the stream's number first.
const (
	sourceText = "hwsim_axis_source #(%[2]d, %[3]d) source%[1]d (clk_i, rst_i, halt_i, push_i[%[1]d], %[4]s, " +
		"pause_i[%[1]d], s%[1]d_tvalid, s%[1]d_taken, %[5]s, %[6]s, s%[1]d_tfirst);"
	sinkText = "hwsim_axis_sink sink%d (clk_i, rst_i, ready_i[%[1]d] && m_edge, wary_i[%[1]d], m%[1]d_tvalid, " +
		"m%[1]d_tready);"
	inputCreditsText = "hwsim_axis_credits #(%[2]d) s%[1]d_credits (clk_i, rst_i, s%[1]d_taken, s_credit_o[%[1]d], " +
		"s%[1]d_left, );"
	outputCreditsText = "hwsim_axis_credits #(%[2]d) m%[1]d_credits (clk_i, rst_i, m%[1]d_tvalid, m_credit_o[%[1]d], , " +
		"m%[1]d_owed);"
	framerText = "hwsim_axis_framer framer%d (clk_i, rst_i, m%[1]d_tvalid && m%[1]d_tready, %s, %s);"
)

// inBench connects the design to the bench of package axis.
func (w *wrapper) inBench() (*axis.Switch, error) {
	for _, signal := range w.Ignore {
		if !slices.Contains(axis.Signals[1:], signal) {
			return nil, w.file.Blame("ignore", "want any of %s, not %q", strings.Join(axis.Signals[1:], ", "), signal)
		}
	}
	in, out, err := w.findSides()
	if err != nil {
		return nil, err
	}
	design, err := w.describe(in, out)
	if err != nil {
		return nil, err
	}
	b := &bench{newDrivers(w), design}
	if err := b.connectClocks(); err != nil {
		return nil, err
	}
	if err := b.connectRegisters(); err != nil {
		return nil, err
	}
	for number, l := range in.links {
		b.connectInput(number, l)
	}
	for number, l := range out.links {
		b.connectOutput(number, l)
	}
	if err := b.tieParts(len(in.links)); err != nil {
		return nil, err
	}
	if w.table == "stream" { // no name tells which of the other outputs belong to a link
		design.Unchecked = append(design.Unchecked, b.unread()...)
	}
	return design, b.finish()
}

// outputClockKey is the key that drives the outputs' clock.
const outputClockKey = "output_clock"

// connectClocks drives them and the reset. The wires s_edge and m_edge tell whether each side's has an edge.
func (b *bench) connectClocks() error {
	b.line("assign rst_o = rst_i;")
	if !b.design.TwoClocks {
		if len(b.basicPorts(b.Clock, usualClocks, likeClock)) > 1 {
			b.design.Unchecked = append(b.design.Unchecked, "unrelated clocks")
		}
		b.line("wire s_edge = 1'b1, m_edge = 1'b1;")
		return b.connectBasics("clk_i")
	}
	if b.synthesized {
		return b.blame(outputClockKey, "a netlist runs on one clock; check two with Verilator or Icarus")
	}
	b.line("wire s_edge = !skip_i[0], m_edge = !skip_i[1];")
	b.line("assign {s_edge_o, m_edge_o} = {s_edge, m_edge};")
	for _, name := range b.packets.OutputClock {
		p, inversion, err := b.use(b.table+"."+outputClockKey, name, "input")
		if err != nil {
			return err
		}
		b.line("assign %s = {%d{%s(clk_i && m_edge)}};", b.wire(p), p.Width(), inversion)
	}
	if len(b.inputClocks()) == 0 {
		return b.file.Blame("clock", "name the inputs' clock%s", b.listing())
	}
	return b.connectBasics("clk_i && s_edge")
}

// inputClocks returns the names of the design's clocks, but for those that the bench has given to its outputs.
func (w *wrapper) inputClocks() []string {
	forOutputs := func(name string) bool {
		return strings.HasSuffix(w.driven[strings.TrimLeft(name, "!~ ")], outputClockKey)
	}
	return slices.DeleteFunc(slices.Clone(w.basicPorts(w.Clock, usualClocks, likeClock)), forOutputs)
}

// pinPart returns a stream's part of a pin of the bench.
func pinPart(pin string, stream, bits int) string {
	return fmt.Sprintf("%s[%d+:%d]", pin, stream*bits, bits)
}

// streams returns those of a link.
func (b *bench) streams(link int) (streams []int) {
	for lane := range b.design.Channels {
		streams = append(streams, link*b.design.Channels+lane)
	}
	return streams
}

// onLane returns the expression for a lane's bit of a signal. That has a bit for each, or one beside a lane's number.
// A number that names none of several lanes shows on them all, so that the scoreboard cannot miss it.
func (b *bench) onLane(l link, signal, number string, lane int) string {
	if !l.has(number) {
		return b.read(l[signal].slice(lane, 1))
	}
	named := fmt.Sprintf("%s == %d", b.read(l[number]), lane)
	if lanes := b.design.Channels; lanes > 1 && bits.Len(uint(lanes)) <= l[number].Count {
		named += fmt.Sprintf(" || %s >= %d", b.read(l[number]), lanes)
	}
	return fmt.Sprintf("(%s && (%s))", b.read(l[signal]), named)
}

// takeTurns lets one of a link's lanes have a signal in each cycle, and drives that as onLane reads it.
// It returns whether each lane has it, and the number of the one that does.
func (b *bench) takeTurns(l link, signal, number, name, edge string, requests []string) (grants []string, lane string) {
	grants, lane = requests, "6'd0"
	if len(requests) > 1 {
		grants, lane = nil, name+"_lane"
		for i := range requests {
			grants = append(grants, fmt.Sprintf("%s_grant[%d]", name, i))
		}
		b.line("wire [%d:0] %s_grant;", len(requests)-1, name)
		b.line("wire [5:0] %s;", lane)
		b.line("hwsim_axis_turns #(%d) %s_turns (clk_i, rst_i, %s, %s, %[2]s_grant, %[5]s);",
			len(requests), name, edge, lowFirst(requests), lane)
	}
	if l.has(number) {
		b.drive(l[signal], "|"+lowFirst(grants))
		b.drive(l[number], lane)
	} else {
		b.drive(l[signal], lowFirst(grants))
	}
	return grants, lane
}

// lowFirst joins expressions, with the first in the low bits.
func lowFirst(parts []string) string {
	parts = slices.Clone(parts)
	slices.Reverse(parts)
	return "{" + strings.Join(parts, ", ") + "}"
}

// absentValue returns what AXI4-Stream assumes of a signal that a source lacks.
func absentValue(signal string) string {
	if signal == "tkeep" || signal == "tstrb" || signal == "tlast" || signal == "tfirst" {
		return "'1"
	}
	return "'0"
}

var beatSignals = append([]string{"tfirst"}, axis.Signals...)

// connectInput gives a link a source for each lane.
func (b *bench) connectInput(number int, l link) {
	in, streams := b.design.In, b.streams(number)
	var requests []string
	for lane, stream := range streams {
		b.placeSource(stream)
		request := fmt.Sprintf("s%d_tvalid", stream)
		if in.Credits > 0 {
			credit := b.onLane(l, "credit", "credit_lane", lane)
			b.line("wire s%d_left;", stream)
			b.line("assign s_credit_o[%d] = watch_i && s_edge && %s;", stream, credit)
			b.line(inputCreditsText, stream, in.Credits)
			request = fmt.Sprintf("(%s && s%d_left)", request, stream)
		}
		requests = append(requests, request)
	}
	if slices.Contains(b.packets.Closed, number) {
		b.connectClosed(number, l)
		return
	}
	grants, chosen := b.takeTurns(l, "tvalid", "lane", fmt.Sprint("input", number), "s_edge", requests)
	for lane, stream := range streams {
		ready := "1'b1"
		if l.has("tready") {
			ready = b.onLane(l, "tready", "", lane)
		}
		b.line("assign s%d_taken = %s && %s && s_edge;", stream, grants[lane], ready)
	}
	for _, signal := range beatSignals {
		value := fmt.Sprintf("s%d_%s", streams[0], signal)
		for lane, stream := range streams[1:] {
			value = fmt.Sprintf("%s == %d ? s%d_%s : %s", chosen, lane+1, stream, signal, value)
		}
		if in.Bits[signal] == 0 { // it is ignored, if the design has it
			value = absentValue(signal)
		}
		b.drive(l[signal], value)
	}
}

// placeSource writes one, and shows what it offers. The caller must say when that is taken.
func (b *bench) placeSource(stream int) {
	var pushed, offered []string
	width, last := 0, "1'b1"
	b.line("wire s%d_tvalid, s%[1]d_taken, s%[1]d_tfirst;", stream)
	b.line("assign {s_tvalid_o[%d], s_tready_o[%[1]d]} = {s%[1]d_tvalid, s%[1]d_taken};", stream)
	for _, signal := range axis.Signals {
		bits, wire := b.design.In.Bits[signal], fmt.Sprintf("s%d_%s", stream, signal)
		if bits == 0 {
			continue
		}
		b.line("wire [%d:0] %s;", bits-1, wire)
		b.line("assign %s = %s;", pinPart("s_"+signal+"_o", stream, bits), wire)
		pushed, offered = append(pushed, pinPart(signal+"_i", stream, bits)), append(offered, wire)
		width += bits
		if signal == "tlast" {
			last = wire
		}
	}
	b.line(sourceText, stream, width, b.design.SourceAddrBits(), lowFirst(pushed), lowFirst(offered), last)
}

// connectClosed offers an input one packet after another, which the scoreboard knows nothing of.
func (b *bench) connectClosed(number int, l link) {
	b.line("assign s%d_taken = 1'b0;", number)
	b.line("reg s%d_offers_q;", number)
	b.line("always @(posedge clk_i) s%d_offers_q <= !rst_i && configured;", number)
	b.drive(l["tvalid"], fmt.Sprintf("!rst_i && s%d_offers_q", number))
	b.drive(l["lane"], "'0")
	for _, signal := range beatSignals {
		value := absentValue(signal)
		if signal == "tdata" { // it must show if it leaks into another input's, whether by AND or by OR
			value = fmt.Sprintf("{%d{2'b10}}", (l[signal].Count+1)/2)
		}
		b.drive(l[signal], value)
	}
}

// connectOutput shows each lane of a link to the scoreboard, and gives it a sink.
func (b *bench) connectOutput(number int, l link) {
	out := b.design.Out
	var returns []string
	for lane, stream := range b.streams(number) {
		valid := "watch_i && " + b.onLane(l, "tvalid", "lane", lane)
		b.line("wire m%d_tready;", stream)
		switch {
		case out.Credits > 0:
			b.line("wire m%d_tvalid = %s && m_edge, m%[1]d_owed;", stream, valid)
			b.line("assign m%d_tready = 1'b1;", stream)
			b.line(outputCreditsText, stream, out.Credits)
			returns = append(returns, fmt.Sprintf("(m%d_owed && ready_i[%[1]d] && m_edge)", stream))
		case l.has("tready"):
			b.line("wire m%d_tvalid = %s;", stream, valid)
			b.line(sinkText, stream)
			b.drive(l["tready"].slice(lane, 1), fmt.Sprintf("m%d_tready", stream))
		default:
			b.line("wire m%d_tvalid = %s;", stream, valid)
			b.line("assign m%d_tready = m_edge;", stream)
		}
		b.line("assign {m_tvalid_o[%d], m_tready_o[%[1]d]} = {m%[1]d_tvalid, m%[1]d_tready};", stream)
		b.showBeat(stream, l)
	}
	if out.Credits == 0 {
		return
	}
	if l.has("credit_lane") {
		returns, _ = b.takeTurns(l, "credit", "credit_lane", fmt.Sprint("output", number), "m_edge", returns)
	} else {
		b.drive(l["credit"], lowFirst(returns))
	}
	b.line("assign %s = %s;", pinPart("m_credit_o", number, len(returns)), lowFirst(returns))
}

// showBeat drives the pins that show what an output stream gives.
func (b *bench) showBeat(stream int, l link) {
	if l.has("tfirst") {
		b.line("assign m_tfirst_o[%d] = m%[1]d_tvalid && %s;", stream, b.read(l["tfirst"]))
	}
	for _, signal := range axis.Signals {
		bits := b.design.Out.Bits[signal]
		if bits == 0 {
			continue
		}
		shown := pinPart("m_"+signal+"_o", stream, bits)
		if signal == "tlast" && (!l.has(signal) || slices.Contains(b.Ignore, signal)) {
			b.line(framerText, stream, b.moreBeats(l), shown)
			continue
		}
		value := b.read(l[signal])
		if mask := b.meaningful(l, signal); mask != "" {
			value += " & " + mask
		}
		if compared := b.design.Compared(signal); compared < bits {
			b.line("hwsim_axis_probe #(%d, %d) %s%d (%s, %s);", bits, compared, signal, stream, value, shown)
		} else {
			b.line("assign %s = %s;", shown, value)
		}
	}
}

// moreBeats returns the expression for how many follow a first one, at an output without tlast.
func (b *bench) moreBeats(l link) string {
	d := b.design
	if d.Unframed {
		return fmt.Sprint("32'd", d.Grain()*d.In.Bits["tdata"]/d.Out.Bits["tdata"]-1)
	}
	return fmt.Sprintf("{1'b0, %s} - 32'd%d", b.read(l["tdata"].slice(d.Length.Low, d.Length.Count)), d.LengthExtra)
}

// meaningful returns the mask of an output signal's bits that mean something in a beat, or "" if all do.
// The others may be anything, even unknown, so the bench shows them as 0.
func (b *bench) meaningful(l link, signal string) string {
	lanes, laneBits := b.design.OutputLanes()
	var qualifiers []string
	for _, qualifier := range []string{"tkeep", "tstrb"} {
		if b.design.Compared(qualifier) > 0 && (signal == "tdata" || qualifier == "tkeep") {
			qualifiers = append(qualifiers, qualifier)
		}
	}
	switch {
	case qualifiers == nil:
		return ""
	case signal == "tstrb" && b.design.Compared(signal) > 0:
		return b.read(l["tkeep"].slice(0, lanes))
	case signal == "tuser":
		return fmt.Sprintf("{%d{|%s}}", l[signal].Count, b.read(l["tkeep"].slice(0, lanes)))
	case signal != "tdata":
		return ""
	}
	var masks []string
	for lane := range lanes {
		var conditions []string
		for _, qualifier := range qualifiers {
			conditions = append(conditions, b.read(l[qualifier].slice(lane, 1)))
		}
		bits := min(laneBits, l[signal].Count-lane*laneBits)
		masks = append(masks, fmt.Sprintf("{%d{%s}}", bits, strings.Join(conditions, " & ")))
	}
	return lowFirst(masks)
}
