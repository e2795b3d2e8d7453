package regmap_test

import (
	"fmt"
	"log"

	"hwsim/cosim/regmap"
)

func Example() {
	sent, err := regmap.Find("sent")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("bank %d; output 3's is at %#x\n", sent.Bank, sent.Address(3))
	// Output: bank 10; output 3's is at 0x50018
}
