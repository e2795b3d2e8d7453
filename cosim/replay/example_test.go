package replay_test

import (
	"fmt"
	"slices"

	"hwsim/cosim/replay"
)

// A stimulus shrinks itself with these helpers. Here the fault needs a 3 and an 8.
func ExampleDropRuns() {
	steps := []int{1, 2, 3, 4, 5, 6, 7, 8, 9}
	fails := func() bool { return slices.Contains(steps, 3) && slices.Contains(steps, 8) }
	replay.DropRuns(&steps, func(int) bool { return true }, fails)
	fmt.Println(steps)
	// Output: [3 8]
}
