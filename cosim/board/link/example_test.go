package link_test

import (
	"context"
	"errors"
	"fmt"

	"hwsim/cosim/board/link"
)

// A link runs over any transport, which its first Greet opens. Port gives those of real boards.
func Example() {
	open := func(baud int) (link.Transport, error) {
		fmt.Println("opening at", baud)
		return nil, errors.New("nothing is plugged in")
	}
	line := link.New(open, 3_000_000)
	defer line.Close()
	_, err := line.Greet(context.Background())
	fmt.Println(err)
	// Output:
	// opening at 3000000
	// nothing is plugged in
}
