package rig_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"hwsim/cosim/fpga"
	"hwsim/verify/rig"
)

// A design that cannot fit is refused before any tool runs. With examples/hx8k.toml, this would make a bitstream.
func ExamplePlan_Build() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	plan := rig.Plan{Board: "hx8k", Source: "../../examples/uniform.toml"}
	_, err = plan.Build(context.Background(), folder)
	if misfit, ok := errors.AsType[*fpga.Misfit](err); ok {
		fmt.Println(misfit.Advice)
	}
	// Output: lower switch.buffer, width, tag_bits, address_bits, lanes or ports
}
