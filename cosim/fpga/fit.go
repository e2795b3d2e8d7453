package fpga

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/fault"
)

// Misfit is a design that a board has no room for, or cannot clock.
type Misfit struct {
	Problem, Advice string
	Narrowly        bool // less firmware may help
}

func (m *Misfit) Error() string { return m.Problem + "; " + m.Advice }

type shortage int

const (
	ofLogic shortage = iota
	ofRAM
	ofTime
)

// advice names the keys of a scenario that help most, by unit and shortage.
var advice = map[string][3]string{
	"switch": {
		"set switch.counter_bits = 0, or lower switch.ports, lanes, iterations, rules, width, tag_bits or address_bits",
		"lower switch.buffer, width, tag_bits, address_bits, lanes or ports",
		"lower switch.iterations, ports, lanes or rules",
	},
	"nic": {
		"lower nic.slots, nic.srp.n_max, nic.label_bits, switch.ports or switch.width",
		"lower switch.buffer, switch.ports, nic.slots or nic.label_bits",
		"lower nic.slots or nic.srp.n_max",
	},
}

func (d *Design) misfit(lack shortage, format string, args ...any) error {
	m := &Misfit{Problem: fmt.Sprintf(format, args...), Advice: advice[d.Unit][lack], Narrowly: lack != ofRAM}
	if m.Advice == "" {
		m.Advice = "lower switch.ports, buffer or width"
	}
	if lack == ofTime {
		m.Advice += ", or raise the divider in a board file"
	}
	return fault.BadInput.Errorf("%w", m)
}

// mayFit refuses what is far too large, which would take long to synthesize.
func (d *Design) mayFit() error {
	const slack = 4 // StateBits is rough
	b := d.Board
	ramBits := int64(b.RAMs) * families[b.Family].ramBits
	if room := ramBits + 64*int64(b.LUTs); d.instance.StateBits > slack*room {
		const text = "%s does not fit: its buffers take about %d Kbit, and %s has %d"
		return d.misfit(ofRAM, text, d.Unit, d.instance.StateBits>>10, b.Name, ramBits>>10)
	}
	if pins := 8 * (d.InputBytes + d.OutputBytes); pins > b.LUTs {
		const text = "%s does not fit: its %d pins alone take more than the %d LUTs of %s"
		return d.misfit(ofLogic, text, d.Unit, pins, b.LUTs, b.Name)
	}
	return nil
}

func (d *Design) fits(build *Build) error {
	switch b := d.Board; {
	case build.RAMs > b.RAMs:
		const text = "%s does not fit: with the firmware it takes %d block RAMs, and %s has %d"
		return d.misfit(ofRAM, text, d.Unit, build.RAMs, b.Name, b.RAMs)
	case build.LUTs > b.LUTs:
		const text = "%s does not fit: with the firmware it takes %d LUTs, and %s has %d"
		return d.misfit(ofLogic, text, d.Unit, build.LUTs, b.Name, b.LUTs)
	}
	return nil
}

// countCells adds up cells from yosys's statistics. A count follows its cell type or, in later releases, precedes it.
func countCells(statistics []byte, weights map[string]int) (sum int) {
	for line := range strings.Lines(string(statistics)) {
		if words := strings.Fields(line); len(words) == 2 {
			sum += weights[words[0]]*count(words[1]) + weights[words[1]]*count(words[0])
		}
	}
	return sum
}

// count reads a number of cells, and anything else as 0.
func count(text string) int {
	number, _ := strconv.ParseUint(text, 10, 24)
	return int(number)
}

var (
	logicCells = regexp.MustCompile(`(?:ICESTORM_LC|TRELLIS_COMB): +(\d+)/`)
	frequency  = regexp.MustCompile(`Max frequency for clock +'(.*)': ([\d.]+) MHz`)
	misplaced  = regexp.MustCompile(`ERROR: (IO '.*' is unconstrained.*|.*have a pin named.*|.*constrained to pin .*|` +
		`Cell '.*\$sb_io' cannot be bound.*|.*\(on line \d+\))`)
	noPackage = regexp.MustCompile(`Unsupported package`)
	crowded   = regexp.MustCompile(`Unable to (place cell|find legal placement)|Failed to (expand region|route)`)
)

// placedCells returns the logic cells that a placer's log counts, or 0.
func placedCells(log []byte) int {
	if m := logicCells.FindSubmatch(log); m != nil {
		return count(string(m[1]))
	}
	return 0
}

// slowestClock returns the lowest rate in a placer's log, in MHz, or nil.
func slowestClock(log []byte) *float64 {
	rates := map[string]float64{} // the last for each clock is the one after routing
	for _, m := range frequency.FindAllSubmatch(log, -1) {
		rates[string(m[1])], _ = strconv.ParseFloat(string(m[2]), 64)
	}
	if len(rates) == 0 {
		return nil
	}
	return new(slices.Min(slices.Collect(maps.Values(rates))))
}

// refusal returns what a placer's log holds against the board file, or nil.
func (b *Board) refusal(log []byte) error {
	if noPackage.Match(log) {
		return fault.BadInput.Errorf("%s: package: nextpnr knows no %s in a %s", b.Name, b.Device, b.Package)
	}
	if m := misplaced.FindSubmatch(log); m != nil {
		return fault.BadInput.Errorf("%s: its constraints, %s, are refused: %s", b.Name, b.Constraints, m[1])
	}
	return nil
}

// readPlacement completes a build from the placer's log.
func (d *Design) readPlacement(build *Build, log []byte) error {
	build.LUTs = cmp.Or(placedCells(log), build.LUTs)
	build.FmaxMHz = slowestClock(log)
	if err := cmp.Or(d.fits(build), d.Board.refusal(log)); err != nil {
		return err
	}
	switch {
	case crowded.Match(log):
		const text = "%s does not fit: its %d LUTs leave too little room to place and route them on %s"
		return d.misfit(ofLogic, text, d.Unit, build.LUTs, d.Board.Name)
	case build.FmaxMHz != nil && *build.FmaxMHz < build.ClockMHz:
		const text = "%s misses timing: it reaches %.1f MHz, and the clock of %s is %g MHz"
		return d.misfit(ofTime, text, d.Unit, *build.FmaxMHz, d.Board.Name, build.ClockMHz)
	}
	return nil
}
