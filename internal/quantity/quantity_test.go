package quantity

import (
	"math"
	"strings"
	"testing"
)

type reader = func(string) (float64, error)

func TestUnitsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		read  reader
		want  float64
		texts []string
	}{
		{Nanoseconds, 800, []string{
			"0.8 us", "800ns", " 800 NS ", ".8µs", "0.0008ms", "8e-7s", "800000ps", "0.8\u00a0usec",
		}},
		{Bytes, 4096, []string{"4KiB", "4 kib", "4096B", "4096 bytes", "4.096KB"}},
		{Bytes, 8200, []string{"8.2KB", "8.2kb", "0.0082MB"}},
		{Gbps, 400, []string{
			"400Gb/s", "400G", "400 gbps", "400GBPS", "400GbE", "400Gbit/s", "0.4Tb/s", "50GB/s", "4e11bps",
		}},
	} {
		for _, text := range c.texts {
			if got, err := c.read(text); got != c.want || err != nil {
				t.Errorf("%q is %v, %v; want %v", text, got, err, c.want)
			}
		}
	}
}

func TestWhatIsAmbiguousIsRefused(t *testing.T) {
	for _, c := range []struct {
		read       reader
		text, want string
	}{
		{Bytes, "2Mb", "bits or bytes"},
		{Bytes, "4K", "want a size"},
		{Bytes, "1,000B", "comma"},
		{Bytes, "1us", "want a size"},
		{Nanoseconds, "12", "want a time"},
		{Nanoseconds, "us", "want a time"},
		{Nanoseconds, "1e308s", "want a time"},
		{Gbps, "400", "want a rate"},
		{Gbps, "400GB", "want a rate"},
		{Gbps, "400GB/S", "bits or bytes"},
	} {
		if got, err := c.read(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, %v; want an error with %q", c.text, got, err, c.want)
		}
	}
}

func FuzzQuantity(f *testing.F) {
	for _, seed := range []string{"1us", "4 KiB", "400Gb/s", "nan s", "1İ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []reader{Nanoseconds, Bytes, Gbps} {
			if value, err := read(text); err == nil && math.IsNaN(value-value) {
				t.Errorf("%q is %v", text, value)
			}
		}
	})
}
