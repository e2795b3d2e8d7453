// Command allreduce shows how a program outside hwsim's module adds a workload whose messages
// depend on each other. It times a ring all-reduce on a fat tree, alone and beside other traffic.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"hwsim/experiment"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

func init() { host.Workloads["my-ring"] = newRing }

// ring passes chunks from each rank to the next. A rank sends one when it has received the one before,
// so there is no barrier. The group's message is a chunk, and a message's ID is its step.
type ring struct {
	*host.Group
	received []int // chunks, by rank
}

func newRing(g *host.Group) host.Workload {
	r := ring{g, make([]int, len(g.Sources))}
	for rank := range r.Sources {
		r.send(rank, 0)
	}
	return r
}

func (r ring) next(rank int) int { return (rank + 1) % len(r.Sources) }

func (r ring) steps() int { return 2 * (len(r.Sources) - 1) }

func (r ring) send(rank, step int) {
	if step < r.steps() {
		r.Post(r.Sources[rank], traffic.Message{ID: step, Destination: r.Sources[r.next(rank)], Flits: r.Largest()})
	}
}

func (r ring) Sent(*host.QueuePair, traffic.Message) {}

func (r ring) Ended(from *host.QueuePair, m traffic.Message, _ host.Outcome) {
	r.received[r.next(from.Rank)]++
	r.send(r.next(from.Rank), m.ID+1)
}

// Unfinished and Waiting make the ring a host.Job. So a mistake that stops it early cannot pass for its end.
func (r ring) Unfinished() (chunks int64) {
	for _, count := range r.received {
		chunks += int64(r.steps() - count)
	}
	return chunks
}

func (r ring) Waiting() string {
	fewest := slices.Min(r.received)
	return fmt.Sprintf("rank %d waits for the chunk of step %d", slices.Index(r.received, fewest), fewest)
}

const tree = `
network = {topology = "fattree", k = 4}
traffic = [{name = "job", pattern = "my-ring", message = 1024}, {name = "other", message = 32}]
`

func main() {
	for _, load := range []string{"0", "0.3"} {
		s, err := scenario.Parse("tree", tree, "traffic.other.load="+load)
		if err != nil {
			log.Fatal(err)
		}
		result, err := experiment.Run(context.Background(), s, experiment.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("beside a load of %s, the all-reduce ends in cycle %d\n", load, *result.Completion)
	}
}
