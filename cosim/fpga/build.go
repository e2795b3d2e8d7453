package fpga

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"hwsim/cosim/verilator"
	"hwsim/internal/atomicfile"
	"hwsim/internal/cache"
	"hwsim/internal/verilog"
)

// Build is what building a design gave.
type Build struct {
	Bitstream *string  `json:"bitstream"` // nil without a placer
	Folder    string   `json:"folder"`    // with the sources, netlist, logs and place.sh
	Unplaced  string   `json:"unplaced,omitempty"`
	LUTs      int      `json:"luts"` // once placed on an iCE40, logic cells
	RAMs      int      `json:"rams"`
	FmaxMHz   *float64 `json:"fmax_mhz"`
	ClockMHz  float64  `json:"clock_mhz"`
	Baud      int      `json:"baud"`
	Hash      string   `json:"build"`
	Player    bool     `json:"player"`
	Soak      bool     `json:"soak"`
}

// Make builds the design into a folder, and its bitstream into a file of that name
// beside it. Announce hears of each tool that it runs. If the design is too large
// or too slow, the error is a *Misfit.
func (d *Design) Make(ctx context.Context, folder string, announce func(tool string)) (*Build, error) {
	b, f := d.Board, families[d.Board.Family]
	build := &Build{Folder: folder, ClockMHz: b.clockMHz(), Baud: b.Baud, Hash: d.Build, Player: d.Plays, Soak: d.Soaks}
	if err := cmp.Or(b.checkConstraints(), d.mayFit()); err != nil {
		return nil, err
	}
	steps, files := f.place(b, "--seed", "1")
	_, missing := locate(steps)
	if missing != nil && !f.optional {
		return nil, missing
	}
	project := cache.Files{f.constraints: b.constraints(), "place.sh": script(steps)}
	maps.Copy(project, files)
	synthesized, err := b.synthesize(ctx, d.Sources, announce)
	if err != nil {
		return nil, err
	}
	maps.Copy(project, synthesized)
	build.LUTs, build.RAMs = f.count(project)
	if err := d.fits(build); err != nil {
		return nil, err
	} else if missing != nil {
		build.Unplaced = missing.Error()
		return build, atomicfile.WriteAll(below(folder, project))
	}

	placed, err := runSteps(ctx, project, announce, steps...)
	if err = cmp.Or(d.readPlacement(build, placed[placeLog]), err); err != nil {
		return nil, failed(err, folder, placed[placeLog])
	} else if build.FmaxMHz == nil || placed[f.bitstream] == nil {
		return nil, fmt.Errorf("%s ended without a bitstream, or without a report on timing", steps[0].command[0])
	}
	build.Bitstream = new(folder + path.Ext(f.bitstream))
	project[placeLog] = placed[placeLog]
	outputs := below(folder, project)
	outputs[*build.Bitstream] = placed[f.bitstream]
	_ = os.Remove(folder + failedLog) // there is seldom one
	return build, atomicfile.WriteAll(outputs)
}

const failedLog = "-failed.log"

// failed saves the placer's log, without touching the folder of an earlier build.
func failed(err error, folder string, log []byte) error {
	if name := folder + failedLog; log != nil && atomicfile.WriteBytes(name, log) == nil {
		return fmt.Errorf("%w\nThe log is %s. No bitstream was written; any beside it is from an earlier build", err, name)
	}
	return err
}

// Later releases of yosys leave a cell for each module that they flatten, which an earlier nextpnr tries to place.
const synthesisScript = `read_verilog -defer -sv %s
%s
delete t:$scopeinfo
%s
tee -q -o cells.txt stat
`

// synthesize returns the sources and what yosys makes of them.
func (b *Board) synthesize(ctx context.Context, rtl *verilator.Sources, announce func(string)) (cache.Files, error) {
	modules, err := verilog.Modules(rtl.Files, top)
	if err != nil {
		return nil, fmt.Errorf("the RTL in %s: %w", rtl.Origin, err)
	}
	read := fmt.Sprintf("-D%s rtl/%s", strings.ToUpper(b.Family), strings.Join(modules, " rtl/"))
	return families[b.Family].run(ctx, rtl.Files, read, announce)
}

// run runs yosys on the RTL, with these arguments for read_verilog.
func (f *family) run(ctx context.Context, rtl cache.Files, read string, announce func(string)) (cache.Files, error) {
	files := cache.Files{}
	if f.prepare != nil {
		prepared, err := f.prepare(ctx)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, prepared)
	}
	for name, content := range rtl {
		files["rtl/"+name] = content
	}
	files["synthesize.ys"] = fmt.Appendf(nil, synthesisScript, read, f.synthesis, f.write)
	return runSteps(ctx, files, announce, yosys("synthesize.ys"))
}

// count returns the LUTs and block RAMs of what run has made.
func (f *family) count(made cache.Files) (luts, rams int) {
	return countCells(made["cells.txt"], f.luts), countCells(made["cells.txt"], f.rams)
}

// below gives files their paths in a folder.
func below(folder string, files cache.Files) map[string][]byte {
	paths := map[string][]byte{}
	for name, content := range files {
		paths[filepath.Join(folder, name)] = content
	}
	return paths
}
