package host_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/experiment"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// pingPong sends a message to and fro between a group's first two sources. Each thinks for 100 cycles.
type pingPong struct{ *host.Group }

func (pingPong) Sent(*host.QueuePair, traffic.Message) {}

func (w pingPong) Ended(from *host.QueuePair, m traffic.Message, outcome host.Outcome) {
	fmt.Printf("message %d reaches node %d after %d cycles\n", m.ID, m.Destination, outcome.Cycle-m.Created)
	if m.ID < 2 {
		w.Post(m.Destination, traffic.Message{ID: m.ID + 1, Created: w.Now() + 100, Destination: from.Node, Flits: 8})
	}
}

func Example() {
	host.Workloads["ping-pong"] = func(g *host.Group) host.Workload {
		g.Post(g.Sources[0], traffic.Message{Destination: g.Sources[1], Flits: 8})
		return pingPong{g}
	}
	s, err := scenario.Parse("example", `traffic = [{pattern = "ping-pong", sources = "0-1", message = 8}]`)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := experiment.Run(context.Background(), s, experiment.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// message 0 reaches node 1 after 15 cycles
	// message 1 reaches node 0 after 15 cycles
	// message 2 reaches node 1 after 15 cycles
}
