package strength

import (
	"regexp"
	"testing"

	"hwsim/internal/verilog"
)

// Whatever Verilator's counters say, nothing is reached without a count above 0, and the sums agree.
func FuzzCounts(f *testing.F) {
	f.Add("C '\x01f\x02rtl/a.sv\x01l\x021\x01n\x023\x01page\x02v_line/a\x01o\x02block' 7\n" +
		"C '\x01f\x02rtl/a.sv\x01l\x022\x01page\x02v_toggle/a\x01o\x02q[1]:0->1' 0\n")
	f.Add("C '\x01' 00000")
	counted := regexp.MustCompile(`' 0*[1-9]`)
	f.Fuzz(func(t *testing.T, text string) {
		reached, c := map[point]bool{}, &RTLCoverage{}
		parseCounts(text, reached)
		c.sum(reached, nil, func(p verilog.Place) string { return lineOf([]byte("one\ntwo"), p.Line) })
		if hits := c.Lines - len(c.MissedLines) + c.Toggled; hits > len(counted.FindAllString(text, -1)) {
			t.Errorf("%d points are taken to be reached", hits)
		}
		still := 0
		for _, s := range c.MissedToggles {
			still += s.Still
		}
		if c.Lines+c.Bits != len(reached) || c.Toggled+still != c.Bits {
			t.Errorf("%d points give %+v", len(reached), c)
		}
	})
}
