package directed_test

import (
	"bytes"
	"context"
	"path/filepath"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/directed"
	"hwsim/fault"
	"hwsim/internal/inputtest"
	"hwsim/scenario"
)

// short keeps a vector, and gives up on one that grows long.
type short struct {
	bytes.Buffer
	giveUp func()
}

func (s *short) Write(text []byte) (int, error) {
	if s.Len() > 1<<16 {
		s.giveUp()
	}
	return s.Buffer.Write(text)
}

func FuzzWrite(f *testing.F) {
	var scenarios []*scenario.Scenario
	for _, name := range []string{"rr_arbiter", "switch", "nic", "voq_buffer"} {
		s, err := scenario.Parse("s.toml", "switch.ports = 4\nswitch.buffer = 8\ntraffic.message = 2", "unit="+name)
		if err != nil {
			f.Fatal(err)
		}
		scenarios = append(scenarios, s)
	}
	f.Add(byte(0), "Turns\r\nRequest;advance;grant;request[0];comment\r\n0b0110;true;4'h2;;so\r\n-1;0;;0\r\n")
	f.Add(byte(1), "cycle,in_valid[1],in_head[1],in_header[1].length,in_header[1].destination,in_data[1],rst\n"+
		"10,1,1,2,3,0xca\n11,1,,,,0xfe\n20\n")
	f.Add(byte(2), "cycle\trst\tenable\tin_valid\tin_head\tin_header\n3\t0\t1\t1\t1\t0x1234\n9\n")
	f.Add(byte(3), "rst,enable\n1,0\n0,1\n")
	path := filepath.Join(f.TempDir(), "test.csv")
	f.Fuzz(func(t *testing.T, which byte, text string) {
		inputtest.Write(t, path, text)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		written := &short{giveUp: cancel}
		inputtest.Within(t, 128, func() {
			made, err := directed.Write(ctx, scenarios[int(which)%len(scenarios)], path, written)
			if ctx.Err() != nil || fault.KindOf(err) == fault.Wrong || inputtest.Refused(t, err) {
				return
			}
			checked, err := cosim.Checker{}.Vector(t.Context(), "v.hwv", written)
			if err != nil || checked.Cycles != made.Cycles {
				t.Fatalf("of its %d cycles, %d pass: %v", made.Cycles, checked.Cycles, err)
			}
		})
	})
}
