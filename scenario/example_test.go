package scenario_test

import (
	"fmt"
	"log"

	"hwsim/scenario"
)

func Example() {
	s, err := scenario.Parse("tree.toml", `network = {topology = "fattree", k = 4}`, "network.levels=3")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Nodes(), "nodes")
	// Output: 64 nodes
}

// The buffer was left out, so it grows with the links.
func ExampleScenario_Build() {
	s := scenario.New()
	s.Network.LinkLatency = 1000
	built, err := s.Build()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Switch.Buffer, "flits become", built.Switch.Buffer)

	s.Switch.Ports = 100
	_, err = s.Build()
	fmt.Println(err)
	// Output:
	// 1024 flits become 4096
	// scenario: switch.ports, set in Go: 100 is out of range: want 2 to 64
}
