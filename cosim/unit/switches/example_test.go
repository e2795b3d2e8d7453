package switches_test

import (
	"fmt"
	"log"

	"hwsim/cosim/unit"
	_ "hwsim/cosim/unit/switches"
	"hwsim/scenario"
)

// The twin of a switch refuses inputs that break the link's constraints.
func Example() {
	s, err := scenario.Parse("example", `unit = "switch"`, "switch.ports=4")
	if err != nil {
		log.Fatal(err)
	}
	n, err := unit.For(s)
	if err != nil {
		log.Fatal(err)
	}
	model := n.NewModel()
	in, out := n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0)
	in[n.Inputs.Find("enable").Word] = 1
	in[n.Inputs.Find("in_valid").Word] = 0b0100
	fmt.Println(model.Step(in, out))
	// Output: the stimulus breaks the protocol: input 2 has a flit outside any packet
}
