package pins_test

import (
	"fmt"

	"hwsim/cosim/pins"
)

func Example() {
	var inputs pins.Bus
	data := inputs.Add(pins.Pin{Name: "data", Count: 4, Bits: 8})
	frame := inputs.Frames(1).At(0)
	frame.Put(data.At(2), data.Bits, 0x5a)
	fmt.Println(data.ElementName(2), "is", data.Hex(frame, 2))
	// Output: data[2] is 0x5a
}
