// Package icarus runs RTL in Icarus Verilog as a cosim.Target. That simulator has four
// states, so whatever reset leaves undefined is X, and must not reach a checked output.
package icarus

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
	"hwsim/internal/verilog"
)

// Target builds and runs the units of one RTL folder. It is safe for parallel use.
type Target struct {
	*verilator.Sources
	Timeout time.Duration // for one cycle

	compiler, runner *tool.Tool
	cache            cache.Folder
}

// New finds the tools and the cache folder.
func New(ctx context.Context, rtl *verilator.Sources) (t *Target, err error) {
	t = &Target{Sources: rtl, Timeout: verilator.DefaultTimeout}
	t.compiler, err = tool.FindVersion(ctx, "iverilog", "iverilog", "-V")
	if err != nil {
		return nil, err
	}
	t.runner, err = tool.Find("vvp", "iverilog")
	if err != nil {
		return nil, err
	}
	t.cache, err = cache.Open("icarus")
	return t, err
}

// Tool gives the simulator's name and number, such as "Icarus Verilog 11.0".
func (t *Target) Tool() string { return t.compiler.Short() }

func (t *Target) build(ctx context.Context, spec *pins.Spec) (string, error) {
	files, err := verilog.Modules(t.Files, spec.Unit)
	if err != nil {
		return "", fault.Unchecked.Errorf("the RTL in %s: %w", t.Origin, err)
	}
	bench := benchFor(spec)
	entry := spec.Unit + "-" + cache.Digest(t.compiler.Identity, t.Files.Digest(), bench)
	return t.cache.Get(ctx, entry, func(work, product string) error {
		arguments := []string{"-g2012", "-I", "rtl", "-s", "hwsim_bench", "-o", filepath.Base(product), "bench.sv"}
		for _, name := range files {
			arguments = append(arguments, "rtl/"+name)
		}
		if err := t.Files.Write(filepath.Join(work, "rtl")); err != nil {
			return err
		} else if err := (cache.Files{"bench.sv": []byte(bench)}).Write(work); err != nil {
			return err
		} else if _, err := t.compiler.Run(ctx, work, arguments...); err != nil {
			return fault.Unchecked.Errorf("the RTL in %s does not build: %w", t.Origin, err)
		}
		program, err := os.ReadFile(product)
		if err != nil {
			return err
		} else if err := verilator.CheckPorts(spec, portsOf(string(program))); err != nil {
			return fault.Unchecked.Errorf("%s.sv in %s: %w", spec.Unit, t.Origin, err)
		}
		return nil
	})
}

var portInfo = regexp.MustCompile(`\.port_info \d+ /(\w+) (\d+) "(.*)"`)

// portsOf finds the design's ports in a compiled bench. Icarus itself would only warn of a wrong width.
func portsOf(program string) (ports []verilator.Port) {
	_, scope, _ := strings.Cut(program, `.scope module, "hwsim_design"`)
	scope, _, _ = strings.Cut(scope, ".scope ")
	for _, m := range portInfo.FindAllStringSubmatch(scope, -1) {
		bits, _ := strconv.Atoi(m[2])
		ports = append(ports, verilator.Port{Name: m[3], Direction: strings.ToLower(m[1]), Bits: bits})
	}
	return ports
}

// benchText reads each cycle's inputs as one hex number, and answers with its outputs in
// binary, once the clock edge has passed its assertions. The design's own text comes
// between the answers, so each begins with answerMark.
const benchText = `module hwsim_bench;
  reg          clk = 0;
  reg  [%d:0]  next, in;
  wire [%d:0]  out;
  reg  [%[2]d:0] seen;

  %s #(%s) hwsim_design (.clk_i(clk)%s);

  initial begin
    #1 $display("` + answerMark + `started");
    $fflush;
    while ($fscanf(32'h8000_0000, "%%h", next) == 1) begin
      in = next;
      #1 seen = out;
      $display("` + answerMark + `%%b", seen);
      clk = 1;
      #1 clk = 0;
      $display("` + answerMark + `passed");
      $fflush;
    end
    $finish(0);
  end
endmodule
`

const answerMark = "hwsim_bench answers "

func benchFor(spec *pins.Spec) string {
	var params []string
	for _, p := range spec.Params {
		params = append(params, fmt.Sprintf(".%s(%s)", p.Name, p.Literal()))
	}
	var ports strings.Builder
	for _, p := range spec.Inputs {
		fmt.Fprintf(&ports, ", .%s_i(in[%d+:%d])", p.Name, p.At(0), p.Width())
	}
	for _, p := range spec.Outputs {
		fmt.Fprintf(&ports, ", .%s_o(out[%d+:%d])", p.Name, p.At(0), p.Width())
	}
	topInput, topOutput := 64*spec.Inputs.Words()-1, 64*spec.Outputs.Words()-1
	text := fmt.Sprintf(benchText, topInput, topOutput, spec.Unit, strings.Join(params, ", "), &ports)
	return strings.Replace(text, " #() ", " ", 1)
}
