package fpga_test

import (
	"fmt"
	"log"

	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/rtl"
	"hwsim/scenario"
)

// The design's method Make would build its bitstream, and Emulate would run it.
func Example() {
	s, err := scenario.Load("../../examples/icebreaker.toml")
	if err != nil {
		log.Fatal(err)
	}
	instance, err := unit.For(s)
	if err != nil {
		log.Fatal(err)
	}
	sources, err := verilator.ReadSources("rtl", rtl.Files)
	if err != nil {
		log.Fatal(err)
	}
	icebreaker, err := fpga.FindBoard("icebreaker")
	if err != nil {
		log.Fatal(err)
	}
	design, err := fpga.NewDesign(icebreaker, instance, sources, fpga.Options{Player: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("a", design.Unit, "at", design.ClockHz, "Hz")
	// Output: a switch at 12000000 Hz
}
