package directed_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"hwsim/cosim/directed"
	"hwsim/scenario"
)

func Example() {
	s, err := scenario.Load("../../examples/designs/arbiter.toml")
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	result, err := directed.Write(context.Background(), s, "../../examples/designs/turns.csv", &file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("a vector of", result.Cycles, "cycles")
	// Output: a vector of 5 cycles
}
