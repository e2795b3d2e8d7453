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
func (d *Design) read(ctx context.Context, tools *verilator.Target) (c *code, err error) {
	own := "`verilator_config" + strings.ReplaceAll(" "+waived, " ", "\nlint_off -rule ") + "\n"
	c = &code{waivers: cache.Files{"hwsim.vlt": []byte(own)}}
	for i, path := range d.sources.waivers {
		c.waivers[fmt.Sprint(i, ".vlt")], err = os.ReadFile(path)
		if err != nil {
			return nil, d.file.Blame("files", "%w", err)
		}
	}
	c.text, err = d.preprocess(ctx, tools, nil)
	c.built = c.text
	if err == nil && d.sources.reader != nil {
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
	for more := true; more; more = l.addFromLibraries(uncommented(text)) {
		text, err = tools.Preprocess(ctx, l.files, beside, l.defines, reader)
		if err != nil {
			return "", fault.Unchecked.Errorf("the design in %s does not build: %w", d.file.Name, err)
		}
	}
	if err := d.checkTop(uncommented(text)); err != nil {
		return "", err
	}
	text = placeMarker.ReplaceAllStringFunc(text, plain)
	text, err = anchorMemories(text, slices.Concat([]string{d.folder()}, beside, []string{"."}))
	if err != nil {
		return "", d.file.Blame("files", "the design calls $readmem: %w; put the file's folder under `includes`", err)
	}
	return text, nil
}

func (d *Design) checkTop(text string) error {
	modules := names(moduleDeclaration, text)
	if len(modules) == 0 {
		return d.file.Blame("files",
			"they hold no Verilog module; want Verilog, SystemVerilog, or file lists that end in %s",
			strings.Join(listExtensions, ", "))
	}
	if !slices.Contains(modules, d.Top) {
		return d.file.Blame("top", "the files have no module %s; they have %s", d.Top, strings.Join(modules, ", "))
	}
	return nil
}

// commentOrString matches either, since each can hide the other's start.
var commentOrString = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"`)

// uncommented returns a text without its comments and strings, to look for names in.
func uncommented(text string) string { return commentOrString.ReplaceAllString(text, " ") }

var memoryFile = regexp.MustCompile(`(\$readmem[bh]\s*\(\s*)"([^"]+)"|` + commentOrString.String())

// anchorMemories gives the files of $readmemh and $readmemb their whole paths, since a
// simulator goes on without one that it cannot find. Their digests renew a netlist.
func anchorMemories(text string, folders []string) (_ string, err error) {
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

var (
	moduleDeclaration = regexp.MustCompile(`\bmodule\s+(?:automatic\s+)?(\w+)`)
	anyDeclaration    = regexp.MustCompile(`\b(?:module|interface|package)\s+(?:automatic\s+)?(\w+)`)
	moduleUse         = regexp.MustCompile(`\b(\w+)(?:\s*#|\s+\w+\s*[(\[])`)
	interfaceUse      = regexp.MustCompile(`\b(\w+)(?:\.\w+)?\s+\w+\s*[,)\[]`)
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
				files = append(files, found[0])
				added = true
			}
		}
		return files
	}
	l.files = slices.Concat(filesOf(packageUse), l.files, filesOf(moduleUse), filesOf(interfaceUse))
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
