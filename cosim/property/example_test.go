package property_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/cosim/property"
	"hwsim/scenario"
)

// The design here is a model in Go. Package dut starts a user's RTL in its place.
func Example() {
	arbiter := &property.Arbiter{Inputs: 1, Outputs: 5, Advances: true}
	result, err := arbiter.Check(context.Background(), scenario.New(), start(arbiter, roundRobin), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Reached["subsets"], "subsets; the longest wait is", result.Arbitration.LongestWait)
	// Output: 26 subsets; the longest wait is 4
}
