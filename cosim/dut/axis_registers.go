package dut

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
)

// mostWrites bounds those that follow a reset.
const mostWrites = 4096

// The signals of AXI4-Lite: those that writes need, by who drives them, and the design's other inputs.
var (
	liteInputs  = strings.Fields("awvalid awaddr wvalid wdata bready")
	liteOutputs = strings.Fields("awready wready bvalid")
	liteOthers  = strings.Fields("awprot wstrb arvalid araddr arprot rready")
	litePort    = regexp.MustCompile(`(?i)^(.*?)(` +
		strings.Join(slices.Concat(liteInputs, liteOutputs, liteOthers), "|") + `|bresp)(_.*)?$`)
)

// findLite returns the design's AXI4-Lite port, by signal.
func (w *wrapper) findLite() (link, error) {
	byStem := map[string]link{}
	var buses []link
	for i := range w.ports {
		p := &w.ports[i]
		m := litePort.FindStringSubmatch(p.Name)
		if m == nil || w.Tie[p.Name] != nil {
			continue
		}
		signal, stem := strings.ToLower(m[2]), stem(m[1], m[3])
		if (p.Direction == "output") != (signal == "bresp" || slices.Contains(liteOutputs, signal)) {
			continue
		}
		if byStem[stem] == nil {
			byStem[stem] = link{}
		}
		byStem[stem][signal] = wholePort(p).part
		if signal == "awvalid" {
			buses = append(buses, byStem[stem])
		}
	}
	if len(buses) != 1 {
		const text = "want one AXI4-Lite port with awvalid in its name, and found %d; tie the inputs of any others%s"
		return nil, w.blame("writes", text, len(buses), w.listing())
	}
	for _, signal := range slices.Concat(liteInputs, liteOutputs) {
		if !buses[0].has(signal) {
			return nil, w.blame("writes", "the AXI4-Lite port has no %s%s", signal, w.listing())
		}
	}
	return buses[0], nil
}

// connectRegisters has the bench write them after each reset. The wire `configured` says that it has.
func (b *bench) connectRegisters() error {
	if b.packets.Writes == nil {
		b.line("wire configured = 1'b1;")
		return nil
	}
	writes, ok := numberLists(b.packets.Writes)
	if !ok || len(writes) > mostWrites || slices.ContainsFunc(writes, func(w []uint64) bool { return len(w) != 2 }) {
		return b.blame("writes", "want a list of up to %d pairs, as in [[address, value]]", mostWrites)
	}
	lite, err := b.findLite()
	if err != nil {
		return err
	}
	b.design.Writes = len(writes)
	b.line("wire [15:0] written;")
	b.line("wire [2:0] lite_error;")
	b.line("wire lite_awvalid, lite_wvalid, lite_bready, configured = written == %d;", len(writes))
	for i, signal := range []string{"awaddr", "wdata"} {
		width := lite[signal].Count
		b.line("wire [%d:0] lite_%s[0:%d];", width-1, signal, len(writes))
		for number, write := range append(writes, []uint64{0, 0}) { // the last stays on when all are written
			if bits.Len64(write[i]) > width {
				return b.blame("writes", "%#x does not fit the %d bits of %s", write[i], width, lite[signal].port.Name)
			}
			b.line("assign lite_%s[%d] = %d'h%x;", signal, number, width, write[i])
		}
		b.drive(lite[signal], "lite_"+signal+"[written]")
	}
	for _, signal := range []string{"awvalid", "wvalid", "bready"} {
		b.drive(lite[signal], "lite_"+signal)
	}
	for _, signal := range liteOthers {
		value := "'0"
		if signal == "wstrb" {
			value = "'1"
		}
		b.drive(lite[signal], value)
	}
	response := "2'd0"
	if lite.has("bresp") {
		response = b.read(lite["bresp"])
	}
	const writer = "hwsim_axis_writer #(%d) writer (clk_i, rst_i, s_edge, lite_awvalid, %s, lite_wvalid, %s, %s, " +
		"lite_bready, %s, written, lite_error);"
	b.line(writer, len(writes), b.read(lite["awready"]), b.read(lite["wready"]), b.read(lite["bvalid"]), response)
	if len(writes) > 0 {
		b.line("assign {written_o, write_error_o} = {written, lite_error};")
	}
	return nil
}
