package soak_test

import (
	"fmt"
	"log"

	"hwsim/cosim/board/soak"
	"hwsim/cosim/unit"
	"hwsim/scenario"
)

// A board that is given the same seed must send back the same signature.
func Example() {
	s, err := scenario.Load("../../../examples/icebreaker.toml")
	if err != nil {
		log.Fatal(err)
	}
	instance, err := unit.For(s)
	if err != nil {
		log.Fatal(err)
	}
	signature := func(seed uint64) uint64 {
		sum, err := soak.For(instance).Start(seed).Run(1000)
		if err != nil {
			log.Fatal(err)
		}
		return sum
	}
	first := signature(1)
	fmt.Println("the same seed:", signature(1) == first)
	fmt.Println("another seed:", signature(2) == first)
	// Output:
	// the same seed: true
	// another seed: false
}
