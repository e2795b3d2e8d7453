package regress_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/verify/regress"
)

// With a target in its Checker, the suite would check RTL too.
func Example() {
	cases, err := regress.Vectors("builtin:rr_arbiter/ports_2.hwv", "builtin:rr_arbiter/ports_5.hwv")
	if err != nil {
		log.Fatal(err)
	}
	suite := regress.Suite{Jobs: 2, OnResult: func(r *regress.Result) { fmt.Println(r.Status, r.Name) }}
	report, err := suite.Run(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Passed, "passed")
	// Output:
	// pass builtin:rr_arbiter/ports_2.hwv
	// pass builtin:rr_arbiter/ports_5.hwv
	// 2 passed
}
