package experiment_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/experiment"
	"hwsim/scenario"
)

// Four nodes offer a fifth twice what its link carries.
func ExampleRun() {
	s, err := scenario.Parse("incast", `traffic = {sources = "0-3", destinations = 4, load = 0.5}`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := experiment.Run(context.Background(), s, experiment.Options{})
	if err != nil {
		log.Fatal(err)
	}
	group := result.Traffic[0]
	fmt.Printf("each gets %.2f, limited by %v\n", group.Accepted, group.LimitedBy)
	// Output: each gets 0.25, limited by the full link from switch:0 to nic:4; raise network.link_rate
}
