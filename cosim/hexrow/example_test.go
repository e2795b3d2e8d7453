package hexrow_test

import (
	"fmt"

	"hwsim/cosim/hexrow"
	"hwsim/cosim/pins"
)

func Example() {
	format := hexrow.New([]hexrow.Cell{{Before: "in ", Bits: 12}, {Before: " out ", Output: true, Bits: 4}})
	inputs, outputs := pins.Frame{0xab, 0}, pins.Frame{0xc, 0} // a frame ends in a zero word
	fmt.Println(string(format.Append(nil, inputs, outputs)))
	// Output: in 0ab out c
}
