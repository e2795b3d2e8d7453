package fpga

import (
	"strings"
	"testing"

	"hwsim/fault"
)

func TestWhatThePlacerRefusesOfABoardIsBadInput(t *testing.T) {
	for log, want := range map[string]string{
		"ERROR: Unsupported package 'qn99'.":                                         "package: nextpnr knows no",
		"ERROR: package does not have a pin named 'Z9' (on line 3)":                  "are refused: package does not have a pin named 'Z9' (on line 3)",
		"ERROR: Cell 'tx$sb_io' cannot be bound to bel 'X4/Y33/io0' since it is ...": "are refused: Cell 'tx$sb_io'",
	} {
		if err := (&Design{Board: Known()[0]}).readPlacement(&Build{}, []byte(log)); fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", log, err)
		}
	}
}
