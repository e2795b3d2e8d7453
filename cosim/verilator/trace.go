package verilator

import (
	"context"
	"fmt"

	"hwsim/cosim"
	"hwsim/cosim/pins"
)

// Window says which cycles go into a waveform of all of a design's signals, and names its file.
type Window struct {
	Path        string
	First, Last int64
}

// Traced is a Target whose designs write such a waveform. Cycle n begins at 10n ns.
type Traced struct {
	*Target
	Window
}

// traceFlags take in memories of up to 1,024 words, and signals of any name.
var traceFlags = []string{
	"--trace", "--trace-structs", "--trace-underscore", "--trace-max-array", "1024", "--trace-max-width", "65536",
	"--timescale-override", "1ns/1ns",
}

// Start builds the unit with tracing, and starts it from random state.
func (t Traced) Start(ctx context.Context, spec *pins.Spec, seed int64) (cosim.Session, error) {
	p := t.Unit(spec)
	p.Flags = append(p.Flags, traceFlags...)
	p.Harness["pins.h"] = append(p.Harness["pins.h"], "#define HWSIM_TRACE\n"...)
	program, err := t.Compile(ctx, p)
	if err != nil {
		return nil, err
	}
	return t.Launch(ctx, program, spec, seed,
		"+hwsim_trace="+t.Path, fmt.Sprint("+hwsim_first=", t.First), fmt.Sprint("+hwsim_last=", t.Last))
}
