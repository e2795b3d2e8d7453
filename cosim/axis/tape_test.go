package axis

import (
	"strings"
	"testing"

	"hwsim/internal/must"
	"hwsim/scenario"
)

func readTape(s *Switch, sc *scenario.Scenario, text string) (*Tape, error) {
	tape := s.NewTape(sc, nil)
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			if err := tape.Add(words); err != nil {
				return nil, err
			}
		}
	}
	return tape, tape.Close()
}

// Whatever is read is written so that it reads the same again, and can be laid out for a bench.
func FuzzTape(f *testing.F) {
	side := Side{Ports: 4, Bits: map[string]int{"tready": 1, "tdata": 16, "tkeep": 2, "tlast": 1, "tdest": 1, "tuser": 1}}
	design := &Switch{In: side, Out: side, Channels: 2, Routes: [][]uint64{{0}, {1}}, ShortestReset: 1, TwoClocks: true}
	sc := must.Get(scenario.Parse("empty", ""))
	f.Add("reset 16 8\nsend 1 to 3 tdest=1 plain\nbeat tdata=0xbeef tuser=1\nbeat tkeep=1\nrun 3 pause=2 stall=9\n" +
		"clocks 9 0\nblock 1\npatience\nsend 0 to none tdest=0 marked\nbeat\ndrain 5 wary\n")
	f.Fuzz(func(t *testing.T, text string) {
		tape, err := readTape(design, sc, text)
		if err != nil {
			return
		}
		var first, second strings.Builder
		_, _ = tape.Tables()
		_ = tape.Write(&first)
		_ = must.Get(readTape(design, sc, first.String())).Write(&second)
		if first.String() != second.String() {
			t.Errorf("%q became %q", &first, &second)
		}
	})
}
