package dut

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/ghdl"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/cache"
)

// code is a design's sources, preprocessed once: what is hashed is what is built.
type code struct {
	text    string // as Verilator reads it
	built   string // as the tool that builds it does
	waivers cache.Files
}

// waived lists BLKANDNBLK, at which Verilator stops though the code is legal; ENUMVALUE, since a wrapper
// drives every port with plain bits; and warnings that would crowd an error out of a message.
const waived = "BLKANDNBLK ENUMVALUE ASSIGNDLY COMBDLY INITIALDLY LATCH MODDUP MULTIDRIVEN STMTDLY " +
	"SYMRSVDWORD TIMESCALEMOD UNOPTFLAT"

// read preprocesses the files, for Verilator and for the tool that builds them.
// If the top is VHDL, the code is only that text, until it is translated.
func (d *Design) read(ctx context.Context, tools *verilator.Target, vhdl *ghdl.Design) (c *code, err error) {
	own := "`verilator_config" + strings.ReplaceAll(" "+waived, " ", "\nlint_off -rule ") + "\n"
	c = &code{waivers: cache.Files{"hwsim.vlt": []byte(own)}}
	for i, path := range d.sources.waivers {
		c.waivers[fmt.Sprint(i, ".vlt")], err = os.ReadFile(path)
		if err != nil {
			return nil, d.file.Blame("files", "%w", err)
		}
	}
	if entity := vhdl.Entity(d.Top); entity != nil {
		d.Top, c.text, c.built = entity.Name, vhdl.Text, vhdl.Text
		return c, nil
	}
	c.text, err = d.preprocess(ctx, tools, nil)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(d.checkTop(c, vhdl), d.checkUnmixed(c, vhdl)); err != nil {
		return nil, err
	}
	c.built = c.text
	if d.sources.reader != nil {
		c.built, err = d.preprocess(ctx, tools, d.sources.reader)
	}
	return c, err
}

// preprocess returns the files as one text, with those that they take from libraries.
func (d *Design) preprocess(ctx context.Context, tools *verilator.Target, reader *verilator.Reader) (string, error) {
	l := d.sources
	beside := slices.Clone(l.folders)
	for _, file := range l.files {
		beside = append(beside, filepath.Dir(file))
	}
	beside = slices.Compact(beside)
	var text string
	var err error
	for more := len(l.files) > 0; more; more = l.addFromLibraries(text) {
		text, err = tools.Preprocess(ctx, l.files, beside, l.defines, reader)
		if err != nil {
			return "", fault.Unchecked.Errorf("the design in %s does not build: %w", d.file.Name, err)
		}
	}
	text = placeMarker.ReplaceAllStringFunc(text, plain)
	text, err = anchorMemories(text, slices.Concat([]string{d.folder()}, beside, []string{"."}))
	if err != nil {
		return "", d.file.Blame("files", "the design calls $readmem: %w; put the file's folder under `includes`", err)
	}
	return text, nil
}

func (d *Design) checkTop(c *code, vhdl *ghdl.Design) error {
	modules := defined(uncommented(c.text), "module")
	for _, entity := range vhdl.Entities {
		modules = append(modules, entity.Name)
	}
	if len(modules) == 0 {
		return d.file.Blame("files",
			"they hold no Verilog module; want Verilog, SystemVerilog, VHDL, cores, or file lists that end in %s",
			strings.Join(listExtensions, ", "))
	}
	if !slices.Contains(modules, d.Top) {
		return d.file.Blame("top", "the files have no module %s; they have %s", d.Top, strings.Join(modules, ", "))
	}
	return nil
}

var memoryFile = regexp.MustCompile(`(\$readmem[bh]\s*\(\s*)"([^"]+)"|` + commentOrString.String())

// anchorMemories gives the files of $readmemh and $readmemb their whole paths, since a
// simulator goes on without one that it cannot find. Their digests renew a netlist.
func anchorMemories(text string, folders []string) (_ string, err error) {
	if !strings.Contains(text, "$readmem") {
		return text, nil
	}
	text = memoryFile.ReplaceAllStringFunc(text, func(call string) string {
		m := memoryFile.FindStringSubmatch(call)
		if m[1] == "" {
			return call
		}
		found, missing := find(m[2], folders)
		if missing != nil {
			err = missing
			return call
		}
		content, unread := os.ReadFile(found[0])
		err = cmp.Or(err, unread)
		return fmt.Sprintf("%s%q /* %s */", m[1], found[0], cache.Digest(string(content)))
	})
	return text, err
}

// addFromLibraries adds the files of the modules and packages that a text uses and
// lacks, packages first. It tells whether there were any.
func (l *sourceList) addFromLibraries(text string) (added bool) {
	offered := l.libraryFiles()
	if len(offered) == 0 {
		return false
	}
	text = uncommented(text)
	filesOf := func(use *regexp.Regexp) (files []string) {
		for _, name := range undefined(text, use, func(name string) bool { return offered[name] != "" }) {
			if !slices.Contains(l.files, offered[name]) {
				files = append(files, offered[name])
				added = true
			}
		}
		return files
	}
	l.files = slices.Concat(filesOf(packageUse), l.files)
	l.files = append(l.files, filesOf(moduleUse)...)
	return added
}

// libraryFiles returns the Verilog in the folders, by the name that each file is taken to define.
func (l *sourceList) libraryFiles() map[string]string {
	files := map[string]string{}
	for _, extension := range []string{".sv", ".v"} {
		for _, folder := range l.folders {
			entries, _ := os.ReadDir(folder) // what cannot be listed offers nothing
			for _, entry := range entries {
				if name, ok := strings.CutSuffix(entry.Name(), extension); ok && files[name] == "" {
					files[name] = filepath.Join(folder, entry.Name())
				}
			}
		}
	}
	return files
}

var placeMarker = regexp.MustCompile("`line \\d+ \"(.*)\" \\d(?m:$)")

// plain rewrites a marker so that it names a place, and no chain of includes. Its path
// loses its spaces, which Verilator 5.006 cannot read back.
func plain(marker string) string {
	path := placeMarker.FindStringSubmatch(marker)[1]
	return strings.Replace(marker[:len(marker)-1], path, strings.ReplaceAll(path, " ", "%20"), 1) + "0"
}

// asVerilog returns the code with its .v files read as Verilog-2005, where words such
// as `priority` and `logic` are free for names.
func (c *code) asVerilog() *code {
	return &code{text: withOldKeywords(c.text), built: withOldKeywords(c.built), waivers: c.waivers}
}

func withOldKeywords(text string) string {
	inVerilog := false
	text = placeMarker.ReplaceAllStringFunc(text, func(marker string) string {
		extension := extensionOf(placeMarker.FindStringSubmatch(marker)[1])
		if extension == ".v" && !inVerilog {
			inVerilog, marker = true, "`begin_keywords \"1364-2005\"\n"+marker
		} else if extension == ".sv" && inVerilog {
			inVerilog, marker = false, "`end_keywords\n"+marker
		}
		return marker
	})
	if inVerilog {
		text += "\n`end_keywords\n"
	}
	return text
}

// folder returns RTL whose top file is for a module of this name, and holds the text.
func (c *code) folder(origin, top, text string) *verilator.Sources {
	files := maps.Clone(c.waivers)
	files[top+".sv"] = []byte(text)
	return &verilator.Sources{Origin: origin, Digest: files.Digest(), Files: files, Preprocessed: true}
}
