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

	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/fault"
)

// code is a design's sources, preprocessed once: what is hashed is what is built.
type code struct {
	text    string
	waivers cache.Files
}

// waived lists BLKANDNBLK, at which Verilator stops though the code is lawful, and
// warnings that would crowd an error out of a message.
const waived = "BLKANDNBLK ASSIGNDLY COMBDLY INITIALDLY LATCH MODDUP MULTIDRIVEN STMTDLY SYMRSVDWORD TIMESCALEMOD UNOPTFLAT"

// read preprocesses the files, with those that they take from libraries.
func (d *Design) read(ctx context.Context, tools *verilator.Target) (*code, error) {
	l := d.sources
	c := &code{waivers: cache.Files{"hwsim.vlt": []byte("`verilator_config" + strings.ReplaceAll(" "+waived, " ", "\nlint_off -rule ") + "\n")}}
	var err error
	for i, path := range l.waivers {
		if c.waivers[fmt.Sprint(i, ".vlt")], err = os.ReadFile(path); err != nil {
			return nil, d.file.Blame("files", "%w", err)
		}
	}
	beside := slices.Clone(l.folders)
	for _, file := range l.files {
		beside = append(beside, filepath.Dir(file))
	}
	for more := true; more; more = l.addFromLibraries(c.text) {
		if c.text, err = tools.Preprocess(ctx, l.files, slices.Compact(slices.Clone(beside)), l.defines); err != nil {
			return nil, fault.Unchecked.Errorf("the design in %s does not build: %w", d.file.Name, err)
		}
	}
	if modules := names(moduleDeclaration, c.text); !slices.Contains(modules, d.Top) {
		return nil, d.file.Blame("top", "the files have no module %s; they have %s", d.Top, strings.Join(modules, ", "))
	}
	c.text = placeMarker.ReplaceAllStringFunc(c.text, plain)
	if c.text, err = anchorMemories(c.text, slices.Concat([]string{d.folder()}, beside, []string{"."})); err != nil {
		return nil, d.file.Blame("files", "the design calls $readmem: %w; put the file's folder under `includes`", err)
	}
	return c, nil
}

var memoryFile = regexp.MustCompile(`(\$readmem[bh]\s*\(\s*)"([^"]+)"`)

// anchorMemories gives the files of $readmemh and $readmemb their whole paths, since a
// simulator goes on without one that it cannot find. Their digests renew a netlist.
func anchorMemories(text string, folders []string) (_ string, err error) {
	text = memoryFile.ReplaceAllStringFunc(text, func(call string) string {
		m := memoryFile.FindStringSubmatch(call)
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

var (
	moduleDeclaration = regexp.MustCompile(`\bmodule\s+(?:automatic\s+)?(\w+)`)
	anyDeclaration    = regexp.MustCompile(`\b(?:module|interface|package)\s+(?:automatic\s+)?(\w+)`)
	moduleUse         = regexp.MustCompile(`\b(\w+)(?:\s*#|\s+\w+\s*[(\[])`)
	packageUse        = regexp.MustCompile(`\b(\w+)::`)
)

// names returns what the first group of a pattern finds in a text.
func names(pattern *regexp.Regexp, text string) (found []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

// addFromLibraries adds the files of the modules and packages that a text uses and
// lacks, packages first. It tells whether there were any.
func (l *sourceList) addFromLibraries(text string) (added bool) {
	if len(l.folders) == 0 {
		return false
	}
	seen := names(anyDeclaration, text)
	filesOf := func(use *regexp.Regexp) (files []string) {
		for _, name := range names(use, text) {
			if slices.Contains(seen, name) {
				continue
			}
			seen = append(seen, name)
			found, err := find(name+".sv", l.folders)
			if err != nil {
				found, err = find(name+".v", l.folders)
			}
			if err == nil && !slices.Contains(l.files, found[0]) {
				files, added = append(files, found[0]), true
			}
		}
		return files
	}
	l.files = slices.Concat(filesOf(packageUse), l.files, filesOf(moduleUse))
	return added
}

var placeMarker = regexp.MustCompile("(?m)^`line \\d+ \"(.*)\" \\d$")

// plain rewrites a marker so that it names a place, and no chain of includes. Its path
// loses its spaces, which Verilator 5.006 cannot read back.
func plain(marker string) string {
	path := placeMarker.FindStringSubmatch(marker)[1]
	return strings.Replace(marker[:len(marker)-1], path, strings.ReplaceAll(path, " ", "%20"), 1) + "0"
}

// asVerilog returns the code with its .v files read as Verilog-2005, where words such
// as `priority` and `logic` are free for names.
func (c *code) asVerilog() *code {
	inVerilog := false
	text := placeMarker.ReplaceAllStringFunc(c.text, func(marker string) string {
		extension := strings.ToLower(filepath.Ext(placeMarker.FindStringSubmatch(marker)[1]))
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
	return &code{text, c.waivers}
}

// folder returns the code as RTL whose top file is for a module of this name. The
// file begins with the prologue, so that the design's directives cannot reach that.
func (c *code) folder(origin, top, prologue string) *verilator.Sources {
	files := maps.Clone(c.waivers)
	files[top+".sv"] = []byte(prologue + c.text)
	return &verilator.Sources{Origin: origin, Digest: files.Digest(), Files: files, Preprocessed: true}
}

// module returns a module's text.
func (c *code) module(name string) string {
	return regexp.MustCompile(`(?s)\bmodule\s+(?:automatic\s+)?` + name + `\b.*?\bendmodule\b`).FindString(c.text)
}

var parameterDeclaration = regexp.MustCompile(`\bparameter\b[^=;,)]*?(\w+)\s*[=;,)]`)

// parameters lists a module's, for a message.
func (c *code) parameters(module string) string {
	return cmp.Or(strings.Join(names(parameterDeclaration, c.module(module)), ", "), "none")
}

var word = regexp.MustCompile(`\w+`)

// direction returns that of a module's port: the last one to be named before it.
func (c *code) direction(module, port string) (direction string) {
	for _, w := range word.FindAllString(placeMarker.ReplaceAllString(c.module(module), ""), -1) {
		if slices.Contains([]string{"input", "output", "inout"}, w) {
			direction = w
		} else if w == port && direction != "" {
			break
		}
	}
	return direction
}
