package transport_test

import (
	"fmt"

	"hwsim/cosim/unit"
	_ "hwsim/cosim/unit/transport"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// The unit takes its parameters from the keys of its protocol.
func Example() {
	s := must.Get(scenario.Parse("rate", `unit = "dcqcn_rate"`, "nic.dcqcn.least_rate=0.25"))
	rate := must.Get(unit.For(s))
	fmt.Println(s.NIC.Protocol, rate.Params[len(rate.Params)-1].Value)
	// Output: dcqcn 262144
}
