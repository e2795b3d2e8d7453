package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"hwsim/experiment/sweep"
)

// FIFOs saturate at a load that virtual output queues carry.
func Example() {
	folder, err := os.MkdirTemp("", "sweep") // keeps each run's result, so that a sweep can be resumed
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	queues, err := sweep.New("../../examples/uniform.toml", sweep.Options{
		Overrides: []string{"warmup=2000", "cycles=5000", "traffic.main.load=0.8"},
		Axes:      []string{"switch.queues=fifo,voq"},
		Seeds:     1,
	})
	if err != nil {
		log.Fatal(err)
	}
	results, err := queues.Run(context.Background(), folder, 1)
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range results.Points {
		fmt.Printf("%s accepts %.1f\n", point.Settings["switch.queues"], point.Figures["accepted"].Mean)
	}
	// Output:
	// fifo accepts 0.6
	// voq accepts 0.8
}
