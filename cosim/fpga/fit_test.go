package fpga

import (
	"strings"
	"testing"

	"hwsim/fault"
)

func TestWhatThePlacerRefusesOfABoardIsBadInput(t *testing.T) {
	const noPin = "package does not have a pin named 'Z9' (on line 3)"
	for log, want := range map[string]string{
		"ERROR: Unsupported package 'qn99'.": "package: nextpnr knows no",
		"ERROR: " + noPin:                    "are refused: " + noPin,
		"ERROR: Cell 'tx$sb_io' cannot be bound to bel 'X4/Y33/io0' since it is ...": "are refused: Cell 'tx$sb_io'",
	} {
		err := (&Design{Board: Known()[0]}).readPlacement(&Build{}, []byte(log))
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", log, err)
		}
	}
}
