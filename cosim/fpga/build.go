package fpga

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hwsim/internal/atomicfile"
	"hwsim/internal/cache"
)

// Build is the outcome of one.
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
	if err := d.mayFit(); err != nil {
		return nil, err
	}
	steps, files := f.place(b)
	_, missing := locate(steps)
	if missing != nil && !f.optional {
		return nil, missing
	}
	project := cache.Files{f.constraints: b.pins, "place.sh": script(steps)}
	maps.Copy(project, files)
	synthesized, err := d.synthesize(ctx, announce)
	if err != nil {
		return nil, err
	}
	maps.Copy(project, synthesized)
	build.LUTs, build.RAMs = countCells(project["cells.txt"], f.luts), countCells(project["cells.txt"], f.rams)
	if err := d.fits(build); err != nil {
		return nil, err
	} else if missing != nil {
		build.Unplaced = missing.Error()
		return build, save(folder, project)
	}

	placed, err := runSteps(ctx, project, announce, steps...)
	if err = cmp.Or(d.readPlacement(build, placed[placeLog]), err); err != nil {
		return nil, failed(err, folder, placed[placeLog])
	} else if build.FmaxMHz == nil || placed[f.bitstream] == nil {
		return nil, fmt.Errorf("%s ended without a bitstream, or without a report on timing", steps[0].command[0])
	}
	build.Bitstream = new(folder + path.Ext(f.bitstream))
	project[placeLog] = placed[placeLog]
	if err := save(folder, project); err != nil {
		return nil, err
	}
	return build, save("", cache.Files{*build.Bitstream: placed[f.bitstream]})
}

// failed keeps the placer's log apart from what an earlier build has left.
func failed(err error, folder string, log []byte) error {
	if name := folder + "-failed.log"; log != nil && save("", cache.Files{name: log}) == nil {
		return fmt.Errorf("%w\nThe log is %s. No bitstream was written; any beside it is from an earlier build", err, name)
	}
	return err
}

// synthesize returns the sources and what yosys makes of them.
func (d *Design) synthesize(ctx context.Context, announce func(string)) (cache.Files, error) {
	files, read := cache.Files{}, "read_verilog -defer -sv -D"+strings.ToUpper(d.Board.Family)
	for _, name := range slices.Sorted(maps.Keys(d.Sources.Files)) {
		if files["rtl/"+name] = d.Sources.Files[name]; plainWord.MatchString(name) && (path.Ext(name) == ".sv" || path.Ext(name) == ".v") {
			read += " rtl/" + name
		}
	}
	files["synthesize.ys"] = []byte(read + "\n" + families[d.Board.Family].synthesis + "\ntee -q -o cells.txt stat\n")
	return runSteps(ctx, files, announce, yosys("synthesize.ys"))
}

func save(folder string, files cache.Files) (err error) {
	for name, content := range files {
		if err == nil {
			err = atomicfile.WriteBytes(filepath.Join(folder, name), content)
		}
	}
	return err
}
