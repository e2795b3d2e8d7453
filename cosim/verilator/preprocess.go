package verilator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/cache"
)

var (
	// Verilator takes $NAME in a path for a variable, and 5.006 loses track of a file whose path has a space or a quote.
	awkward = regexp.MustCompile(`[\s"\\$]`)
	// unquotable replaces what cannot stand between the quotes of a `line directive.
	unquotable = strings.NewReplacer(`"`, "%22", `\`, "%5C", "\n", "%0A", "\r", "%0D")
)

// Reader is another tool, for which Verilator preprocesses a design.
type Reader struct{ Defines []string }

// options hide Verilator's own macros, and keep comments, in which tools find directives such as translate_off.
func (r *Reader) options() []string {
	if r == nil {
		return nil
	}
	options := []string{"--pp-comments", "-UVERILATOR", "-Uverilator", "-Uverilator3", "-USYSTEMVERILOG"}
	for _, define := range r.Defines {
		options = append(options, "-D"+define)
	}
	return options
}

// Preprocess returns source files as one text, with includes and macros expanded.
// Its `line directives keep the place from which each part came. Paths must be absolute.
// The text is as Verilator sees it if the reader is nil.
func (t *Target) Preprocess(ctx context.Context, files, includes, defines []string, reader *Reader) (string, error) {
	var folder string // holds links to the awkward paths. Verilator runs there, since its own path may be awkward too
	if slices.ContainsFunc(slices.Concat(includes, files), awkward.MatchString) {
		here, err := os.Getwd() // where Verilator would else look last
		if err != nil {
			return "", err
		}
		scratch, remove, err := cache.Scratch(ctx)
		if err != nil {
			return "", err
		}
		defer remove()
		folder = scratch
		includes = append(slices.Clip(includes), here)
	}
	arguments := append([]string{"-E", "--relative-includes", "-Wno-fatal"}, reader.options()...)
	var links []string // each with the path that it stands for
	for i, path := range slices.Concat(includes, files) {
		if awkward.MatchString(path) {
			link := fmt.Sprint("hwsim-", i, "-link")
			if err := os.Symlink(path, filepath.Join(folder, link)); err != nil {
				return "", err
			}
			links = append(links, link, unquotable.Replace(path))
			path = link
		}
		if i < len(includes) {
			path = "-I" + path
		}
		arguments = append(arguments, path)
	}
	for _, define := range defines {
		arguments = append(arguments, "-D"+define)
	}
	unlinked := strings.NewReplacer(links...).Replace
	text, err := t.Tools.Verilator.Run(ctx, folder, arguments...)
	if err != nil {
		return "", errors.New(unlinked(err.Error()))
	}
	return unlinked(text), nil
}
