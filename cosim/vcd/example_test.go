package vcd_test

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/vcd"
)

func Example() {
	var bus pins.Bus
	count := bus.Add(pins.Pin{Name: "count", Count: 1, Bits: 2})
	dump, _ := vcd.New("top", 0, vcd.Scope{Bus: bus}) // a file would begin with the second result
	frame := bus.Frames(1).At(0)
	frame.Put(count.At(0), count.Bits, 3)
	fmt.Print(string(dump.Append(nil, frame)))
	// Output:
	// 0c
	// b11 !
	// #5
	// 1c
	// #10
}
