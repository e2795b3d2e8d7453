package netlist

import (
	"context"
	"fmt"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/aig"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
	"hwsim/internal/verilog"
)

// Yosys turns RTL into circuits, and caches them. It is safe for parallel use.
type Yosys struct {
	*tool.Tool
	OnBuild func() // if not nil, is told when the cache lacks a circuit

	cache cache.Folder
}

// FindYosys finds the tool and the cache folder.
func FindYosys(ctx context.Context) (*Yosys, error) {
	yosys, err := tool.FindVersion(ctx, "yosys", "yosys", "-V")
	if err != nil {
		return nil, err
	}
	folder, err := cache.Open("netlist")
	return &Yosys{Tool: yosys, cache: folder}, err
}

// lowering leaves only what a circuit can hold, and refuses a latch, or a flip-flop that the
// rising edge of clk_i does not clock. What the RTL leaves undefined becomes an input without a name.
const lowering = `async2sync; dffunmap; aigmap; opt_clean
select -assert-none t:$_DFF_P_ w:clk_i %co:+[C] %d t:$_DFF_N_ t:$_FF_
setundef -undriven -anyseq; write_aiger -ascii -symbols product`

// Circuit elaborates a module, and runs commands that must leave it flat and made of gates.
func (y *Yosys) Circuit(
	ctx context.Context, rtl *verilator.Sources, top string, params []pins.Param, commands string,
) (*aig.Circuit, error) {
	text, err := y.Product(ctx, rtl, top, params, commands+"\n"+lowering)
	if err != nil {
		return nil, err
	}
	return aig.Parse(string(text))
}

// Product elaborates a module, and runs commands that must write the file "product", which it returns.
func (y *Yosys) Product(ctx context.Context, rtl *verilator.Sources, top string, params []pins.Param,
	commands string) ([]byte, error) {
	made, err := y.make(ctx, rtl, top, params, commands)
	return made.product, err
}

func (y *Yosys) make(ctx context.Context, rtl *verilator.Sources, top string, params []pins.Param,
	commands string) (outcome, error) {
	files, err := verilog.Modules(rtl.Files, top)
	if err != nil {
		return outcome{}, fault.Unchecked.Errorf("the RTL in %s: %w", rtl.Origin, err)
	}
	script := "read_verilog -defer -sv -I rtl rtl/" + strings.Join(files, " rtl/") + "\n"
	if len(params) > 0 {
		script += "chparam"
		for _, p := range params {
			script += fmt.Sprintf(" -set %s %s", p.Name, p.Literal())
		}
		script += " " + top + "\n"
	}
	script += fmt.Sprintf("hierarchy -check -top %s\n%s\n", top, commands)
	// Which files $readmem reads is known only from a run. If one has changed since, their digest names the next.
	for key := cache.Digest(y.Identity, rtl.Files.Digest(), script); ; {
		made, err := y.recall(ctx, top+"-run-"+key, rtl, script)
		if err != nil {
			return outcome{}, err
		}
		now := digestFiles(made.outside)
		if now == made.outsideDigest {
			return made, nil
		}
		key = cache.Digest(key, now)
	}
}
