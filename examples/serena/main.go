// Command serena shows how a program outside hwsim's module adds a matcher, in Go
// alone. It compares SERENA with iSLIP on diagonal traffic.
package main

import (
	"context"
	"fmt"
	"log"

	"hwsim/experiment"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

func init() { hwmodel.Matchers["serena"] = newSerena }

const diagonal = `
warmup = 50000
switch = {ports = 64, iterations = 6, buffer = 65536}
traffic = [{pattern = "diagonal", load = 1.0}]
`

func run(overrides ...string) (*experiment.Result, error) {
	s, err := scenario.Parse("diagonal", diagonal, overrides...)
	if err != nil {
		return nil, err
	}
	return experiment.Run(context.Background(), s, experiment.Options{})
}

func main() {
	for _, matcher := range []string{"islip", "serena"} {
		result, err := run("switch.arbiter=" + matcher)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-6s carries %.3f (RTL twin: %t)\n", matcher, result.Traffic[0].Accepted, result.Twin)
	}
}
