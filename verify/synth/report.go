package synth

import (
	"fmt"
	"strings"

	"hwsim/cosim/fpga"
	"hwsim/fault"
)

// Report is what a design costs. All but Board is for six-input LUTs, on no device in particular.
type Report struct {
	Design   string `json:"design"`   // the top module
	Settings string `json:"settings"` // of its parameters
	Tool     string `json:"tool"`

	Depth            int    `json:"depth"` // levels of LUTs on the longest path
	LUTs             int    `json:"luts"`
	FlipFlops        int    `json:"flip_flops"`
	RAMs             int    `json:"rams"`
	RAMBits          int    `json:"ram_bits"`
	UnclockedRAMBits int    `json:"unclocked_ram_bits"` // of those, what is read without a clock, as no block RAM is
	Paths            []Path `json:"paths"`              // to the deepest signals, the longest first

	Board *fpga.Routed `json:"board"` // nil without one
}

// Kind tells why a board has given no clock rate: the design is too large, or the placer is not installed.
func (r *Report) Kind() fault.Kind {
	switch {
	case r.Board == nil || r.Board.FmaxMHz != nil:
		return fault.None
	case r.Board.TooLarge:
		return fault.BadInput
	}
	return fault.Unchecked
}

// String gives the report as text.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, by %s\n", strings.TrimSpace(r.Design+" "+r.Settings), r.Tool)
	fmt.Fprintf(&text, "depth       %d levels of LUT6\nLUTs        %d\nflip-flops  %d\n", r.Depth, r.LUTs, r.FlipFlops)
	fmt.Fprintf(&text, "RAM         %d bits in %d memories", r.RAMBits, r.RAMs)
	if r.UnclockedRAMBits > 0 {
		fmt.Fprintf(&text, "; %d of the bits are read without a clock, which block RAM cannot do", r.UnclockedRAMBits)
	}
	r.writePaths(&text)
	if r.Board != nil {
		r.writeBoard(&text)
	}
	return text.String()
}

func (r *Report) writePaths(text *strings.Builder) {
	if len(r.Paths) == 0 {
		return
	}
	longest := r.Paths[0]
	fmt.Fprintf(text, "\n\nThe longest path runs\n  from     %s", longest.From)
	for _, name := range longest.Through {
		fmt.Fprintf(text, "\n  through  %s", name)
	}
	fmt.Fprintf(text, "\n  to       %s", longest.To)
	if len(r.Paths) > 1 {
		text.WriteString("\nThe next longest, to other signals:")
	}
	for _, path := range r.Paths[1:] {
		fmt.Fprintf(text, "\n  %2d  %s -> %s", path.Depth, path.From, path.To)
	}
}

func (r *Report) writeBoard(text *strings.Builder) {
	b := r.Board
	fmt.Fprintf(text, "\n\nOn %s, with the registers that feed its pins", b.Board)
	if b.EnableTied {
		text.WriteString(", and its clock enable tied high")
	}
	fmt.Fprintf(text, ":\nLUTs        %d\nblock RAMs  %d\n", b.LUTs, b.RAMs)
	if b.FmaxMHz == nil {
		fmt.Fprintf(text, "clock       unknown: %s", b.Unplaced)
		return
	}
	fmt.Fprintf(text, "clock       %.1f MHz", *b.FmaxMHz)
	if len(b.PlacementsMHz) > 1 {
		fmt.Fprintf(text, ", the median of %.1f", b.PlacementsMHz)
	}
	if len(b.Path) > 0 {
		fmt.Fprintf(text, "\nThe slowest path runs by\n  %s", strings.Join(b.Path, "\n  "))
	}
}
