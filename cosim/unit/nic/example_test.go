package nic_test

import (
	"fmt"
	"log"

	"hwsim/cosim/unit"
	_ "hwsim/cosim/unit/nic"
	"hwsim/scenario"
)

// A NIC takes a work request into its first slot in the cycle in which it is posted.
func Example() {
	s, err := scenario.Parse("example", `unit = "nic"`)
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
	for _, pin := range []string{"post_valid", "post_destination", "post_flits"} {
		in[n.Inputs.Find(pin).Word] = 1
	}
	if err := model.Step(in, out); err != nil {
		log.Fatal(err)
	}
	fmt.Println(out[n.Outputs.Find("post_taken").Word], out[n.Outputs.Find("post_slot").Word])
	// Output: 1 1
}
