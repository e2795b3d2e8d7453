package literal

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{"12": 12, " 0XC ": 12, "0b11_00": 12, "4'hC": 12, "'o14": 12, "12.0": 12, "TRUE": 1, "-1": 255, "'1": 255, "0": 0} {
		if got, err := Parse(text, 8); err != nil || got.Int64() != want {
			t.Errorf("%q gives %v (%v), want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0101", "256", "0b12", "1.000", "1e2", "1.5", "ff", "4'hx", "-256"} {
		if got, err := Parse(text, 8); err == nil {
			t.Errorf("%q gives %v, want an error", text, got)
		}
	}
}
