package shaping_test

import (
	"fmt"
	"log"

	"hwsim/cosim/unit"
	_ "hwsim/cosim/unit/shaping"
	"hwsim/scenario"
)

// A splitter cuts a request of 10 flits into pieces of at most 4.
func Example() {
	s, err := scenario.Parse("example", `unit = "splitter"`, "traffic.main.message=10")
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
	for pin, value := range map[string]uint64{"valid": 1, "taken": 1, "flits": 10, "limit": 4} {
		in[n.Inputs.Find(pin).Word] = value
	}
	for range 3 {
		if err := model.Step(in, out); err != nil {
			log.Fatal(err)
		}
		fmt.Print(out[n.Outputs.Find("piece").Word], " ")
	}
	// Output: 4 4 2
}
