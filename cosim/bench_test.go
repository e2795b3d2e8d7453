package cosim_test

import (
	"bytes"
	"fmt"
	"testing"

	"hwsim/cosim"
	"hwsim/scenario"
)

func BenchmarkModel(b *testing.B) {
	for _, ports := range []int{4, 16} {
		s, err := scenario.Parse("bench", "", fmt.Sprint("switch.ports=", ports))
		if err != nil {
			b.Fatal(err)
		}
		var file bytes.Buffer
		if _, err := cosim.Generate(b.Context(), s, &file, nil); err != nil {
			b.Fatal(err)
		}
		for name, check := range map[string]func() (cosim.Result, error){
			"live": func() (cosim.Result, error) { return cosim.Checker{}.Scenario(b.Context(), s) },
			"file": func() (cosim.Result, error) {
				return cosim.Checker{}.Vector(b.Context(), "bench", bytes.NewReader(file.Bytes()))
			},
		} {
			b.Run(fmt.Sprint(name, ports), func(b *testing.B) {
				for b.Loop() {
					if _, err := check(); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(s.End()), "ns/cycle")
			})
		}
	}
}
