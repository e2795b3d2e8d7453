package dut_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/scenario"
)

// This needs Verilator.
func Example() {
	ctx := context.Background()
	s, err := scenario.Parse("arbiter", "unit = 'rr_arbiter'\nswitch.ports = 5\nwarmup = 0\ncycles = 1000")
	if err != nil {
		log.Fatal(err)
	}
	file, err := dut.Load("../../examples/designs/my_arbiter.toml")
	if err != nil {
		log.Fatal(err)
	}
	design, err := dut.New(ctx, file)
	if err != nil {
		log.Fatal(err)
	}
	result, err := cosim.Checker{Target: design.Checked()}.Scenario(ctx, s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Top, "passes as", result.Spec.Unit)
	// Output: my_arbiter passes as rr_arbiter
}
