package arbiters_test

import (
	"fmt"
	"log"

	"hwsim/cosim/unit"
	_ "hwsim/cosim/unit/arbiters"
	"hwsim/scenario"
)

// Three of four requesters take turns.
func Example() {
	s, err := scenario.Parse("example", `unit = "rr_arbiter"`, "switch.ports=4")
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
	in[n.Inputs.Find("request").Word] = 0b1011
	in[n.Inputs.Find("advance").Word] = 1
	for range 4 {
		if err := model.Step(in, out); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%04b ", out[n.Outputs.Find("grant").Word])
	}
	// Output: 0001 0010 1000 0001
}
