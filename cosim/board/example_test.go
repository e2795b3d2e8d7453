package board_test

import (
	"context"
	"fmt"

	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/fault"
)

// With a programmed board at the port, Connect returns a target for a cosim.Checker.
func ExampleConnect() {
	const port = "no-such-port"
	_, err := board.Connect(context.Background(), port, link.New(link.Port(port), 3_000_000))
	fmt.Println("could not check:", fault.KindOf(err) == fault.Unchecked)
	// Output: could not check: true
}
