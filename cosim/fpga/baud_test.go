package fpga

import (
	"fmt"
	"strings"
	"testing"

	"hwsim/internal/must"
)

func TestOnlyRatesThatTheBridgeMakesAreTaken(t *testing.T) {
	for _, c := range []struct {
		board string
		baud  int
		want  string
	}{
		{"alchitry-au", 115_200, "<nil>"},
		{"alchitry-au", 5_000_000, "<nil>"},
		{"alchitry-au", 8_000_000, "<nil>"},
		{"alchitry-au", 12_000_000, "<nil>"},
		{"alchitry-au", 7_000_000, "nearest rates are 6000000 and 8000000"},
		{"alchitry-au", 10_000_000, "nearest rates are 8000000 and 12000000"},
		{"ulx3s", 921_600, "<nil>"},
		{"ulx3s", 2_000_000, "<nil>"},
		{"ulx3s", 2_500_000, "nearest rates are 2000000 and 3000000"},
		{"hx8k", 2_500_000, "<nil>"},
	} {
		got := fmt.Sprint(must.Get(FindBoard(c.board)).SetBaud(c.baud))
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s at %d: got %q, want %q", c.board, c.baud, got, c.want)
		}
	}
}
