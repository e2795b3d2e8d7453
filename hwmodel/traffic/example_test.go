package traffic_test

import (
	"fmt"

	"hwsim/hwmodel/traffic"
)

// A source draws each message when the one before it has left.
func Example() {
	group := traffic.Group{
		Pattern: "shift", Shift: 1, Sources: []int{0, 1}, Destinations: []int{0, 1},
		Load: 1, Stop: 3, Sizes: []int{1}, Weights: []float64{1},
	}
	source := traffic.NewSources(group, 0, 1)[0]
	for ; source.Front.Created < group.Stop; source.Pop() {
		fmt.Printf("cycle %d: to node %d\n", source.Front.Created, source.Front.Destination)
	}
	// Output:
	// cycle 0: to node 1
	// cycle 1: to node 1
	// cycle 2: to node 1
}
