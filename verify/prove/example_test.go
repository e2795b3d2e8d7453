package prove_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"hwsim/cosim/verilator"
	"hwsim/rtl"
	"hwsim/verify/prove"
)

// This needs yosys and z3.
func Example() {
	sources, err := verilator.ReadSources("the built-in copy", rtl.Files)
	if err != nil {
		log.Fatal(err)
	}
	proofs, err := prove.Find([]string{"arbiter_fairness"})
	if err != nil {
		log.Fatal(err)
	}
	report, err := prove.Run(context.Background(), sources, proofs, 1, time.Hour)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Results[0].Name, "is", report.Results[0].Status)
	// Output: arbiter_fairness is proved
}
