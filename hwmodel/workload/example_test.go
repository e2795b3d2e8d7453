package workload_test

import (
	"fmt"

	"hwsim/hwmodel/workload"
)

// The bounds of an all-reduce of 1,200 flits among 12 ranks.
func Example() {
	for _, algorithm := range workload.Algorithms[workload.AllReduce] {
		c := workload.Collective{Operation: workload.AllReduce, Algorithm: algorithm, Ranks: 12, Flits: 1200, Packet: 32}
		fmt.Printf("%s takes at least %d cycles\n", algorithm, c.Bound())
	}
	// Output:
	// ring takes at least 2200 cycles
	// halving-doubling takes at least 3300 cycles
	// tree takes at least 2400 cycles
}
