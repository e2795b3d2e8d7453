package target

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
	"hwsim/verify/regress"
)

var optionalTools = []struct{ name, debianPackage, use string }{
	{"gtkwave", "gtkwave", "looking at failures"},
	{"iverilog", "iverilog", "--on icarus"},
	{"yosys", "yosys", "--on netlist, prove, mutate, board build"},
	{"ghdl", "ghdl", "designs in VHDL"},
	{"z3", "z3", "prove"},
	{"nextpnr-ice40", "nextpnr-ice40", "board build"},
	{"icepack", "fpga-icestorm", "board build"},
	{"openFPGALoader", "openfpgaloader", "board flash"},
	{"sbatch", "slurm-client", "--slurm"},
}

// Diagnosis says what this machine has of all that the targets need.
type Diagnosis struct {
	Ready   bool        `json:"ready"` // for Verilator
	Tools   []tool.Tool `json:"tools"`
	RTL     string      `json:"rtl"`
	Vectors string      `json:"vectors"`
	Cache   string      `json:"cache"`

	uses []string // of each tool
}

// Diagnose looks for the tools, the RTL, the vectors and the cache.
func Diagnose(ctx context.Context) (*Diagnosis, error) {
	found, missing := verilator.FindTools(ctx)
	d := &Diagnosis{Ready: missing == nil, Vectors: regress.ShippedVectors()}
	d.Tools, d.uses = []tool.Tool{found.Verilator, found.Compiler}, []string{"checking RTL", "checking RTL"}
	for _, optional := range optionalTools {
		t, _ := tool.Find(optional.name, optional.debianPackage)
		d.Tools = append(d.Tools, *t)
		d.uses = append(d.uses, optional.use)
	}
	sources, err := regress.FindRTL("")
	if err != nil {
		return nil, err
	}
	d.RTL = sources.String()
	d.Cache, err = cache.Root()
	return d, err
}

// Kind is fault.Unchecked unless Verilator can be used.
func (d *Diagnosis) Kind() fault.Kind {
	if d.Ready {
		return fault.None
	}
	return fault.Unchecked
}

// String lists what was found, and how to get the rest.
func (d *Diagnosis) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, t := range d.Tools {
		if t.Problem != "" {
			fmt.Fprintf(w, "%s\tfor %s\tMISSING: it %s; get it with: %s\n", t.Name, d.uses[i], t.Problem, t.Install)
		} else {
			fmt.Fprintf(w, "%s\tfor %s\t%s %s\n", t.Name, d.uses[i], t.Path, t.Version)
		}
	}
	fmt.Fprintf(w, "\nRTL\t%s\nvectors\t%s\ncache\t%s\n", d.RTL, d.Vectors, d.Cache)
	_ = w.Flush() // a Builder cannot fail
	return text.String() + "\nrun, sweep, reproduce, gen, show, export and `verify --on model` need no tools."
}
