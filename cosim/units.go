package cosim

// Each family registers its units, so a program that imports this package has all the built-in ones.
import (
	_ "hwsim/cosim/unit/arbiters"
	_ "hwsim/cosim/unit/nic"
	_ "hwsim/cosim/unit/shaping"
	_ "hwsim/cosim/unit/switches"
	_ "hwsim/cosim/unit/transport"
)
