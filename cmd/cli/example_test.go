package cli_test

import (
	"hwsim/cmd/cli"
	"hwsim/hwmodel"
)

// This is all the main of a hwsim in which a matcher has another name. Main exits, so go test only compiles it.
func ExampleMain() {
	hwmodel.Matchers["mine"] = hwmodel.Matchers["islip"]
	cli.Main()
}
