package target_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/cosim"
	"hwsim/scenario"
	"hwsim/verify/target"
)

func Example() {
	ctx := context.Background()
	name, err := target.Find("model", target.Names...) // as a user would type it
	if err != nil {
		log.Fatal(err)
	}
	design, err := target.Options{}.Open(ctx, name)
	if err != nil {
		log.Fatal(err)
	}
	defer design.Close()
	s, err := scenario.Parse("arbiter", "unit = 'rr_arbiter'\nswitch.ports = 5\nwarmup = 0\ncycles = 1000")
	if err != nil {
		log.Fatal(err)
	}
	result, err := cosim.Checker{Target: design.Target}.Scenario(ctx, s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Cycles, "cycles on the", name)
	// Output: 1000 cycles on the model
}
