package fault_test

import (
	"fmt"

	"hwsim/fault"
)

func Example() {
	err := fmt.Errorf("in the third file: %w", fault.BadInput.Errorf("there is no node %d", 99))
	fmt.Println(err)
	fmt.Println("exit status", fault.KindOf(err))
	// Output:
	// in the third file: there is no node 99
	// exit status 2
}
