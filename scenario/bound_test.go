package scenario

import (
	"math"
	"strings"
	"testing"
)

func TestLoadBoundsMeetTheory(t *testing.T) {
	// Each of 9 groups sends to the next.
	const dragonfly = "network.topology=dragonfly traffic.main.pattern=shift traffic.main.shift=8 "
	// The four nodes of a leaf send to those whose digit picks the same port up, unless they spray.
	const oneDigit = "network.topology=fattree traffic.main.sources=0-3 traffic.main.destinations=4-12:4 "
	for settings, want := range map[string]float64{
		"":                            1,
		"traffic.main.destinations=3": 1. / 16,
		"network.topology=fattree network.levels=3":                            1,
		"network.topology=fattree network.levels=3 network.routing=random":     1,
		"network.topology=fattree network.levels=3 traffic.main.pattern=shift": 1,
		oneDigit:                            1. / 4,
		oneDigit + "network.routing=random": 3. / 4,
		dragonfly:                           1. / 8,
		dragonfly + "network.routing=ugal":  1,
		"network.topology=flatfly network.dims=1 network.k=4 network.p=8": 4. / 8,
	} {
		s, err := Parse("s.toml", "", strings.Fields(settings)...)
		if err != nil {
			t.Fatal(err)
		}
		if bound, ok := s.LoadBound(0); !ok || math.Abs(bound.Load-want) > 1e-9 {
			t.Errorf("%s: %+v, want %v", settings, bound, want)
		}
	}
}

func TestUnevenDrawsHaveNoBound(t *testing.T) {
	s, err := Parse("s.toml", "traffic.pattern = 'diagonal'")
	if err != nil {
		t.Fatal(err)
	}
	if bound, ok := s.LoadBound(0); ok {
		t.Errorf("%+v", bound)
	}
}

func BenchmarkLoadBound(b *testing.B) {
	for _, routing := range []string{"minimal", "random"} {
		s, err := Parse("s.toml", "network = {topology = 'fattree', k = 16, levels = 3}", "network.routing="+routing)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(routing, func(b *testing.B) {
			for b.Loop() {
				s.LoadBound(0)
			}
		})
	}
}
