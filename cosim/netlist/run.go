package netlist

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// outcome is what the cache keeps of a run of yosys.
type outcome struct {
	product       []byte
	warnings      []string
	outside       []string // the files that it read besides the RTL
	outsideDigest string
}

// recall returns the outcome of a script, which it runs if the cache lacks that entry.
func (y *Yosys) recall(ctx context.Context, entry string, rtl *verilator.Sources, script string) (outcome, error) {
	folder, err := y.cache.Get(ctx, entry, func(work, product string) error {
		kept, err := y.run(ctx, filepath.Join(work, "run"), rtl, script)
		if err != nil {
			return err
		}
		return kept.Write(product)
	})
	if err != nil {
		return outcome{}, err
	}
	kept, err := cache.ReadFiles(os.DirFS(folder), func(string) bool { return true })
	return outcome{
		product: kept["product"], warnings: lines(kept["warnings"]),
		outside: lines(kept["outside"]), outsideDigest: string(kept["digest"]),
	}, err
}

func lines(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

var stoppedItself = regexp.MustCompile(`System task .\$(finish|stop). executed`)

// run returns an outcome as files.
func (y *Yosys) run(ctx context.Context, work string, rtl *verilator.Sources, script string) (cache.Files, error) {
	if y.OnBuild != nil {
		y.OnBuild()
	}
	if err := rtl.Files.Write(filepath.Join(work, "rtl")); err != nil {
		return nil, err
	}
	if err := (cache.Files{"script.ys": []byte(script)}).Write(work); err != nil {
		return nil, err
	}
	var warnings tool.Warnings
	arguments := []string{"-q", "-w", "Replacing memory", "-E", "rule", "-s", "script.ys"}
	_, err := y.Do(ctx, tool.Job{Arguments: arguments, Folder: work, Messages: &warnings})
	if err != nil && stoppedItself.MatchString(err.Error()) {
		return nil, fault.BadInput.Errorf("the design refuses its parameters: %w", err)
	}
	if err != nil {
		return nil, fault.Unchecked.Errorf("the RTL in %s does not synthesize to gates on one clock: %w",
			rtl.Origin, err)
	}
	rule, err := os.ReadFile(filepath.Join(work, "rule"))
	if err != nil {
		return nil, err
	}
	outside := readOutside(string(rule))
	product, err := os.ReadFile(filepath.Join(work, "product"))
	return cache.Files{
		"product": product, "warnings": []byte(strings.Join(warnings.Lines, "\n")),
		"outside": []byte(strings.Join(outside, "\n")), "digest": []byte(digestFiles(outside)),
	}, err
}

var makeWord = regexp.MustCompile(`(?:\\ |\S)+`)

// readOutside returns the files with whole paths on which a rule of make depends.
func readOutside(rule string) (paths []string) {
	_, read, _ := strings.Cut(rule, ":")
	for _, word := range makeWord.FindAllString(read, -1) {
		if filepath.IsAbs(word) {
			paths = append(paths, strings.ReplaceAll(word, `\ `, " "))
		}
	}
	return paths
}

func digestFiles(paths []string) string {
	var digests []string
	for _, path := range paths {
		digest, _ := cache.DigestFile(path) // one that is gone differs too, and yosys then says so
		digests = append(digests, digest)
	}
	return cache.Digest(digests...)
}
