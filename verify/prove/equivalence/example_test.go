package equivalence_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"hwsim/verify/prove/equivalence"
	"hwsim/verify/strength"
)

// A strength.Mutation with a prover tries it on the mutants that survive. This needs yosys.
func ExampleNew() {
	prover, err := equivalence.New(context.Background(), time.Minute)
	if err != nil {
		log.Fatal(err)
	}
	mutation := strength.Mutation{Prover: prover}
	fmt.Println(strings.Fields(mutation.Prover.String())[0])
	// Output: Yosys
}
