package random_test

import (
	"fmt"

	"hwsim/hwmodel/random"
)

// Each source has a stream of its own, so what it draws does not depend on the others, or on who draws first.
func Example() {
	const seed = 1
	idleCycles := random.NewGeometric(0.25) // a message begins in one cycle of four
	for source := range uint64(2) {
		stream := random.New(seed, source)
		wait := idleCycles.Draw(&stream)
		destination := stream.Below(16)
		fmt.Printf("source %d sends in cycle %d, to node %d\n", source, wait, destination)
	}
	// Output:
	// source 0 sends in cycle 0, to node 12
	// source 1 sends in cycle 1, to node 9
}
