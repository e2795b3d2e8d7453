package cosim_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"hwsim/cosim"
	"hwsim/scenario"
)

// A vector is made, and checked against the model. With a Target, the Checker would check RTL too.
func Example() {
	ctx := context.Background()
	s, err := scenario.Parse("arbiter", "unit = 'rr_arbiter'\nswitch.ports = 5\nwarmup = 0\ncycles = 1000")
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	_, err = cosim.Generate(ctx, s, &file, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := cosim.Checker{}.Vector(ctx, "arbiter.hwv", &file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Spec.Unit, "agrees for", result.Cycles, "cycles")
	// Output: rr_arbiter agrees for 1000 cycles
}
