package link_test

import (
	"fmt"

	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// A sender needs the credits for a longest packet to start any.
func ExampleConstraints() {
	inputs := link.OnInputs(hwmodel.Link{MaxPacket: 4, Buffer: 4, Lanes: hwmodel.Lanes{Count: 1}})
	header := hwmodel.Header{Length: 1}
	fmt.Println(inputs.Start(0, &header))
	inputs.CountFlit(0)
	fmt.Println(inputs.Start(0, &header))
	// Output:
	// <nil>
	// input 0 starts a packet on lane 0 with 3 credits, and needs 4
}
