package fabric_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// A fabric is run by hand to see each delivery. For statistics, use experiment.Run.
func Example() {
	s, err := scenario.Parse("example", `
warmup = 0
cycles = 40
traffic = [{sources = 0, destinations = 3, outstanding = 1, message = 4}]`)
	if err != nil {
		log.Fatal(err)
	}
	f := fabric.New(s.Fabric())
	f.Ledger.OnMessage = func(d fabric.Delivery) {
		fmt.Printf("made in cycle %d, delivered in %d\n", d.Created, d.Delivered)
	}
	if err := f.Run(context.Background(), nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// made in cycle 0, delivered in 11
	// made in cycle 13, delivered in 24
	// made in cycle 26, delivered in 37
}
