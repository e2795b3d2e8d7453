package strength

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/verilog"
	"hwsim/verify/regress"
)

// Subject is a user's design, with the checks whose strength is measured. They may be of any kind.
type Subject struct {
	File    string // the design file
	Cases   []regress.Case
	Timeout time.Duration // for a simulator's answer
}

// launcher starts the program that a check asks for, in a way of its own.
type launcher func(ctx context.Context, simulator *verilator.Target, spec *pins.Spec, seed int64) (cosim.Session, error)

// launched is a cosim.Target that has a launcher start its designs.
type launched struct {
	*verilator.Target
	launch launcher
}

func (l launched) Start(ctx context.Context, spec *pins.Spec, seed int64) (cosim.Session, error) {
	return l.launch(ctx, l.Target, spec, seed)
}

var tie = regexp.MustCompile(`(?m)^(  assign port\d+(?:\[\S+\])? = ~?(\d+)'h[0-9a-f]+);$`)

// hideTies keeps Verilator from seeing that the bench holds an input at a constant. Else it would drop the
// code behind that input, which no check reaches, like code that a parameter leaves out.
func hideTies(rtl *verilator.Sources) *verilator.Sources {
	hidden := *rtl
	hidden.Files = cache.Files{}
	for name, text := range rtl.Files {
		hidden.Files[name] = tie.ReplaceAll(text, []byte(`$1 ^ {${2}{$$c1("false")}};`))
	}
	return &hidden
}

// open returns a checker of the design, and says which RTL and tool it runs.
func (s *Subject) open(ctx context.Context, launch launcher) (checker cosim.Checker, rtl, tool string, err error) {
	file, err := dut.Load(s.File)
	if err != nil {
		return checker, "", "", err
	}
	design, err := dut.New(ctx, file)
	if err != nil {
		return checker, "", "", err
	}
	design.Open = func(ctx context.Context, rtl *verilator.Sources) (cosim.Target, error) {
		simulator, err := verilator.New(ctx, hideTies(rtl))
		if err != nil {
			return nil, err
		}
		simulator.Timeout = s.Timeout
		return launched{simulator, launch}, nil
	}
	tools, err := verilator.FindTools(ctx)
	return cosim.Checker{Target: design.Checked()}, design.RTL().String(), tools.Verilator.Short(), err
}

// pass runs the checks on the design as it stands.
func (s *Subject) pass(ctx context.Context, checker cosim.Checker) error {
	for _, c := range s.Cases {
		_, err := c.Check(ctx, checker)
		if err != nil {
			const text = "%s: %w\nThe design must pass its check first; see `%s`"
			command := slices.Concat([]string{"hwsim", "verify"}, c.Arguments, []string{"--dut", s.File})
			return fmt.Errorf(text, c.Name, err, shellescape.QuoteCommand(command))
		}
	}
	return nil
}

// readProgram parses the one file that holds a user's design and hwsim's bench.
func readProgram(p *verilator.Program) *verilog.Flat {
	return verilog.ReadFlat(string(p.RTL.Files[p.Top+".sv"]))
}

// ranLine ends a report on a user's design.
func ranLine(checks []string, rtl, tool string) string {
	names := strings.Join(checks[:min(len(checks), 3)], ", ")
	if len(checks) > 3 {
		names += fmt.Sprintf(" and %d more", len(checks)-3)
	}
	return fmt.Sprintf("checked with %s: RTL from %s in %s", names, rtl, tool)
}

func (s *Subject) names() (names []string) {
	for _, c := range s.Cases {
		names = append(names, c.Name)
	}
	return names
}
