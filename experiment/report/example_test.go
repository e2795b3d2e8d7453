package report_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/scenario"
)

// A row has a group's results under the names of the columns of results.csv.
func ExampleRowOf() {
	s, err := scenario.Parse("shift", `traffic = {pattern = "shift", load = 1}`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := experiment.Run(context.Background(), s, experiment.Options{})
	if err != nil {
		log.Fatal(err)
	}
	row := report.RowOf(result, 0)
	fmt.Println(row.Get("traffic"), row.Get("accepted"), row.Get("latency_p99"))
	// Output: main 1 8
}
