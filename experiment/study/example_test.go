package study_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"hwsim/experiment/study"
)

func ExampleReproduce() {
	folder, err := os.MkdirTemp("", "studies") // gets the figures, tables and page
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	chosen, err := study.Find([]string{"hol"})
	if err != nil {
		log.Fatal(err)
	}
	brief := study.Options{Folder: folder, Jobs: 2, Overrides: []string{"warmup=1000", "cycles=4000"}}
	report, err := study.Reproduce(context.Background(), chosen, brief)
	if err != nil {
		log.Fatal(err)
	}
	first := report.Claims[0]
	fmt.Printf("%s is %s: %t\n", first.Claim, first.Published, first.Holds)
	// Output: FIFO throughput, 2 ports is 0.75: true
}
