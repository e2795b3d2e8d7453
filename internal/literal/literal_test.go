package literal

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{
		"12": 12, " 0XC ": 12, "0b11_00": 12, "4'hC": 12, "'o14": 12, "12.0": 12,
		"TRUE": 1, "-1": 255, "'1": 255, "0": 0, "4'shE": 254,
	} {
		if got, err := Parse(text, 8); err != nil || got.Int64() != want {
			t.Errorf("%q gives %v (%v), want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0101", "256", "0b12", "1.000", "1e2", "1.5", "ff", "4'hx", "-256", "4'hFF"} {
		if got, err := Parse(text, 8); err == nil {
			t.Errorf("%q gives %v, want an error", text, got)
		}
	}
}

// A value that is accepted fits its pin, and is read the same when it is written out.
func FuzzParse(f *testing.F) {
	f.Add("8'sb1000_0001", uint8(12))
	f.Add("-3,0", uint8(70))
	f.Fuzz(func(t *testing.T, text string, bits uint8) {
		value, err := Parse(text, int(bits))
		if err != nil {
			return
		}
		again, err := Parse("0x"+value.Text(16), int(bits))
		if err != nil || value.Sign() < 0 || value.BitLen() > int(bits) || again.Cmp(value) != 0 {
			t.Errorf("it gives %v, and that gives %v, %v", value, again, err)
		}
	})
}
