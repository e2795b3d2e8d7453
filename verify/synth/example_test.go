package synth_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/scenario"
	"hwsim/verify/synth"
)

func Example() {
	s, err := scenario.Parse("arbiter", `unit = "rr_arbiter"`, "switch.ports=4")
	if err != nil {
		log.Fatal(err)
	}
	report, err := synth.Plan{}.Run(context.Background(), s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Design, "has", report.Depth, "levels of logic")
	// Output: rr_arbiter has 2 levels of logic
}
