package figure_test

import (
	"bytes"
	"fmt"

	"hwsim/experiment/figure"
)

func ExampleLines() {
	points := []figure.Point{{X: 0.2, Y: 9}, {X: 0.5, Y: 14}, {X: 0.7, Saturated: true}}
	lines := figure.Lines{
		X:      figure.Axis{Label: "Load"},
		Y:      figure.Axis{Label: "Latency (cycles)"},
		Series: []figure.Series{{Name: "FIFO", Points: points}},
	}
	svg := lines.SVG() // a whole file
	fmt.Println(bytes.HasPrefix(svg, []byte("<svg")), bytes.Contains(svg, []byte("saturated")))
	// Output: true true
}
