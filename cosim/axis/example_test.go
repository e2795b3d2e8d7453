package axis_test

import (
	"fmt"

	"hwsim/cosim/axis"
)

// Package dut fills in a Switch from a design's ports.
func ExampleSwitch() {
	side := axis.Side{Ports: 3, Bits: map[string]int{"tready": 1, "tdata": 32, "tkeep": 4, "tlast": 1, "tdest": 2}}
	design := axis.Switch{In: side, Out: side, Routes: [][]uint64{{0}, {1}, {2}}}
	lanes, bits := design.Lanes()
	fmt.Println("tkeep governs", lanes, "lanes of", bits, "bits")
	fmt.Println("some tdest leads nowhere:", design.HasUnroutable())
	// Output:
	// tkeep governs 4 lanes of 8 bits
	// some tdest leads nowhere: true
}
