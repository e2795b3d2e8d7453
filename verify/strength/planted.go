package strength

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/verilog"
)

//go:embed harness/planted.h
var plantedHeader []byte

// The letters of harness/planted.h.
const (
	notBuilt   = 'n'
	wasReached = 'r'
)

// plantingFlags let a design build whose loops have grown by the mutants, and whose enums get wrong values.
var plantingFlags = []string{
	"-FI", "planted.h", "--unroll-stmts", "1000000", "-Wfuture-ENUMVALUE", "-Wno-ENUMVALUE",
}

// planter builds a user's design with all its mutants behind a switch. It is safe for parallel use.
type planter struct {
	only    func(*verilog.Mutant) bool
	onBuild func(mutants int)

	mutex    sync.Mutex
	programs map[string]string // by the digest of the RTL without mutants
	mutants  []*verilog.Mutant // of any of those programs, by number
	numbers  map[string]int    // by id
	leftOut  []verilog.Place   // lines that the parser or Verilator could not take
}

// launcher starts the design with the plusargs that a function gives at that time.
func (p *planter) launcher(plusargs func() []string) launcher {
	return func(ctx context.Context, simulator *verilator.Target, spec *pins.Spec, seed int64) (cosim.Session, error) {
		program, err := p.program(ctx, simulator, spec)
		if err != nil {
			return nil, err
		}
		return simulator.Launch(ctx, program, spec, seed, plusargs()...)
	}
}

func (p *planter) program(ctx context.Context, simulator *verilator.Target, spec *pins.Spec) (string, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := simulator.RTL.Digest
	if p.programs[key] != "" {
		return p.programs[key], nil
	}
	program, err := p.build(ctx, simulator, spec)
	p.programs[key] = program
	return program, err
}

// build leaves out the mutants that Verilator refuses, such as those where the language wants a constant.
func (p *planter) build(ctx context.Context, simulator *verilator.Target, spec *pins.Spec) (string, error) {
	design := readProgram(simulator.Unit(spec))
	p.leaveOut(design.Unread...)
	switches := map[*verilog.Mutant]string{}
	for _, m := range design.Mutants {
		switches[m] = fmt.Sprintf(`$c1("Mutant<%d>()")`, p.number(m))
	}
	maps.DeleteFunc(switches, func(m *verilog.Mutant, _ string) bool { return !p.only(m) })
	p.onBuild(len(switches))
	for {
		program, err := simulator.Compile(ctx, p.plant(simulator.Unit(spec), design, switches))
		if err == nil || ctx.Err() != nil {
			return program, err
		}
		before := len(switches)
		for _, place := range blamed(design, err) {
			maps.DeleteFunc(switches, func(m *verilog.Mutant, _ string) bool {
				touches := design.Touches(m, place)
				if touches {
					p.leaveOut(m.Place)
				}
				return touches
			})
		}
		if len(switches) == before {
			return "", fault.KindOf(err).Errorf("with the mutants in it, %w", err)
		}
	}
}

func (p *planter) number(m *verilog.Mutant) int {
	if _, known := p.numbers[m.ID]; !known {
		p.numbers[m.ID] = len(p.mutants)
		p.mutants = append(p.mutants, m)
	}
	return p.numbers[m.ID]
}

func (p *planter) leaveOut(places ...verilog.Place) {
	for _, place := range places {
		if !slices.Contains(p.leftOut, place) {
			p.leftOut = append(p.leftOut, place)
		}
	}
}

func (p *planter) plant(
	program *verilator.Program, design *verilog.Flat, switches map[*verilog.Mutant]string,
) *verilator.Program {
	rtl := *program.RTL
	rtl.Files = maps.Clone(rtl.Files)
	rtl.Files[program.Top+".sv"] = design.WithMutants(switches)
	program.RTL = &rtl
	program.Flags = slices.Concat(program.Flags, plantingFlags)
	program.Harness["planted.h"] = bytes.ReplaceAll(plantedHeader, []byte("kMutants"), fmt.Append(nil, 1+len(p.mutants)))
	return program
}

var complaint = regexp.MustCompile(`(?m)^(?:%Error\S*|\s+) (?:Internal Error: )?([^\s:]+):(\d+):`)

// blamed returns the lines of the design at which a build has failed.
func blamed(design *verilog.Flat, err error) (places []verilog.Place) {
	for _, m := range complaint.FindAllStringSubmatch(err.Error(), -1) {
		line, _ := strconv.Atoi(m[2])
		if place, isUsers := design.Locate(m[1], line); isUsers {
			places = append(places, place)
		}
	}
	return places
}
