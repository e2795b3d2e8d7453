package cosim_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/export"
	"hwsim/scenario"
)

// These are for profiling; `make bench` has the figures that count.

func generate(b *testing.B, settings string, to io.Writer) *scenario.Scenario {
	b.Helper()
	s, err := scenario.Parse("bench", "", strings.Fields(settings)...)
	if err == nil {
		_, err = cosim.Generate(b.Context(), s, to, nil)
	}
	if err != nil {
		b.Fatal(err)
	}
	return s
}

func perCycle(b *testing.B, name string, s *scenario.Scenario, work func() error) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if err := work(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(s.End()), "ns/cycle")
	})
}

func BenchmarkModel(b *testing.B) {
	for name, settings := range map[string]string{
		"4":    "switch.ports=4",
		"16":   "",
		"wide": "switch.ports=7 switch.width=512 traffic.main.message=8 traffic.main.speculative=true cycles=30000",
		"tap":  "tap=switch:0 traffic.main.load=0.9 cycles=30000", // as a run with RTL in the loop
	} {
		var file bytes.Buffer
		s := generate(b, settings, &file)
		perCycle(b, "live/"+name, s, func() error {
			_, err := cosim.Checker{}.Scenario(b.Context(), s)
			return err
		})
		perCycle(b, "file/"+name, s, func() error {
			_, err := cosim.Checker{}.Vector(b.Context(), "bench", bytes.NewReader(file.Bytes()))
			return err
		})
	}
}

func BenchmarkExport(b *testing.B) {
	path, settings := filepath.Join(b.TempDir(), "bench.toml"), "switch.ports=4 warmup=0 cycles=20000"
	s := generate(b, settings, io.Discard)
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		b.Fatal(err)
	}
	perCycle(b, "all", s, func() error {
		source, err := export.Open(b.Context(), path, strings.Fields(settings), nil)
		if err == nil {
			_, err = source.Write(b.Context(), b.TempDir(), export.Bench, export.CSV, export.VCD, export.Capture)
		}
		return err
	})
}
