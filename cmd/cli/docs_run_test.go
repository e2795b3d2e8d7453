package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/interp"

	"hwsim/fault"
)

var (
	// cannotRun matches the commands that need a board, a cluster or root, and those of go.
	// Those of hwsim are still parsed.
	cannotRun = regexp.MustCompile(`--port /dev/|--port usb|--slurm|^hwsim board flash|^(sudo|go) `)
	// slowToBuild matches those that run without tools, and so only until they have accepted all their input.
	slowToBuild = regexp.MustCompile(`^hwsim board build|(justitia|phases).*(--hil|tap=)`)
)

// shortening gives, for the commands that match, more arguments.
var shortening = []struct{ command, arguments string }{
	{`^hwsim (run|sweep|verify|gen|export) \S+\.toml`, "--set warmup=0 --set cycles=300"},
	{`^hwsim reproduce`, "--set warmup=0 --set cycles=300"},
	{`^hwsim mutate( [^-]\S*| --[^d]\S*)*$`, "--only rr_arbiter.sv"}, // but not with --dut
	{`^hwsim mutate( [^-]\S*)*$`, "--sample 2"},
	{`^hwsim prove$`, "arbiter_fairness"},
}

// fewer gives smaller values for flags that a command has. A flag that is given twice would be refused.
var fewer = map[string]string{"--seeds": "1", "--search": "2", "--sample": "2"}

// TestDocsCommands runs each page's commands in order: blocks of sh shortened, and console transcripts as they stand.
func TestDocsCommands(t *testing.T) {
	t.Parallel()
	for path, p := range readManual(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			folder := readersFolder(t)
			for _, b := range p.blocks {
				if b.language == "sh" {
					runShortened(t, folder, b.text)
				} else if b.language == "console" {
					replay(t, folder, b.text)
				} else if strings.Contains("\n"+strings.ReplaceAll(b.text, "$ ", ""), "\nhwsim ") {
					t.Errorf("mark this block as sh or console, so that it runs:\n%s", b.text)
				}
			}
		})
	}
}

// TestExamples runs each scenario, and the sample workflow's checks.
// Any other file must be named by one of those, or by a command in the docs.
func TestExamples(t *testing.T) {
	t.Parallel()
	folder, users := readersFolder(t), readFile(t, "Makefile")
	for _, p := range readManual(t) {
		for _, b := range p.blocks {
			users += b.text
		}
	}
	var others []string
	for _, path := range filesIn(t, "examples") {
		switch content := readFile(t, path); {
		case inTestedModule(path):
		case filepath.Ext(path) == ".yml":
			for _, step := range regexp.MustCompile(`run: (hwsim .*)`).FindAllStringSubmatch(content, -1) {
				runShortened(t, folder, step[1])
			}
		case filepath.Ext(path) == ".toml" && !regexp.MustCompile(`(?m)^(top|family) =`).MatchString(content):
			runShortened(t, folder, "hwsim run "+path)
			users += content
		default:
			others, users = append(others, path), users+strings.ReplaceAll(content, filepath.Base(path), "")
		}
	}
	for _, path := range others {
		if filepath.Base(path) != "embed.go" && !strings.Contains(users, filepath.Base(path)) {
			t.Errorf("nothing runs %s", path)
		}
	}
}

// inTestedModule tells whether a file is in an example that is a module, whose tests the Makefile runs.
func inTestedModule(path string) bool {
	folder := checkoutRoot + filepath.Dir(path)
	_, err := os.Stat(folder + "/go.mod")
	tests, _ := filepath.Glob(folder + "/*_test.go")
	return err == nil && len(tests) > 0
}

// readersFolder is a checkout, with what else the docs take a reader to have.
func readersFolder(t *testing.T) string {
	folder := t.TempDir()
	root, _ := filepath.Abs(checkoutRoot)
	for name, source := range map[string]string{
		"examples": "examples", "rtl": "rtl", "boards": "boards", "my_rtl": "rtl", "my_vectors": "vectors/rr_arbiter",
	} {
		if err := os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join(root, source))); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"vectors", "go.mod"} {
		if err := os.Symlink(filepath.Join(root, name), filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func runShortened(t *testing.T, folder, script string) {
	if output, err := runShell(t, folder, script, adapt); err != nil {
		t.Errorf("%v, in:\n%s\n%s", err, script, output)
	}
}

// adapt runs a command of the docs in the time and on the machine that a test has.
func adapt(run interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, words []string) error {
		words[0] = filepath.Base(words[0])
		if words[0] == "hwsim" {
			if err := parseCommand(words[1:]); err != nil {
				return fmt.Errorf("%s: %w", words, err)
			}
		}
		typed := strings.Join(words, " ")
		if cannotRun.MatchString(typed) {
			return nil
		}
		if words[0] == "make" {
			root, _ := filepath.Abs(checkoutRoot)
			return run(ctx, append(words, "--dry-run", "-C", root))
		}
		if slowToBuild.MatchString(typed) {
			program, _ := exec.LookPath("hwsim")
			err := run(ctx, slices.Concat([]string{"env", "PATH=", program}, words[1:]))
			if !errors.Is(err, interp.ExitStatus(fault.Unchecked)) {
				return fmt.Errorf("%s: want it to miss only its tools, not: %v", typed, err)
			}
			return nil
		}
		if i := slices.Index(words, "--port"); i > 0 {
			awaitFile(ctx, filepath.Join(interp.HandlerCtx(ctx).Dir, words[i+1])) // the link of an emulator that is starting
		}
		for i, word := range words[:len(words)-1] {
			words[i+1] = cmp.Or(fewer[word], words[i+1])
		}
		for _, s := range shortening {
			if regexp.MustCompile(s.command).MatchString(typed) {
				words = append(words, strings.Fields(s.arguments)...)
			}
		}
		err := run(ctx, words)
		if errors.Is(err, interp.ExitStatus(1)) && strings.HasPrefix(typed, "hwsim reproduce") {
			return nil // runs this short bear out no claims
		}
		return err
	}
}

func awaitFile(ctx context.Context, path string) {
	for _, err := os.Stat(path); err != nil && ctx.Err() == nil; _, err = os.Stat(path) {
		time.Sleep(20 * time.Millisecond)
	}
}

// varying matches what a report says of the RTL's digest and of the tools' versions.
var varying = regexp.MustCompile(`\([0-9a-f]{8}\)|Verilator [\d.]+`)

// replay checks that each command of a transcript prints what follows it, in which "..." stands for anything.
func replay(t *testing.T, folder, transcript string) {
	for _, exchange := range strings.Split("\n"+strings.TrimSpace(transcript), "\n$ ")[1:] {
		command, want, _ := strings.Cut(exchange, "\n")
		got, err := runShell(t, folder, strings.TrimPrefix(command, "bin/")+" 2>/dev/null")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(varying.ReplaceAllString(want, "")), `\.\.\.`, ".*")
		matches := regexp.MustCompile(`(?s)^` + pattern + `\s*$`).MatchString(varying.ReplaceAllString(got, ""))
		if failed := err != nil; failed != strings.Contains(want, "FAIL") || !matches {
			t.Errorf("$ %s\nprints, with the error %v:\n%s\nThe docs have:\n%s", command, err, got, want)
		}
	}
}

type middleware = func(interp.ExecHandlerFunc) interp.ExecHandlerFunc

// runShell runs a script up to its first failure, and then stops what it left in the background.
func runShell(t *testing.T, folder, script string, handlers ...middleware) (string, error) {
	log, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		return "", err
	}
	defer log.Close()
	shell, err := interp.New(interp.Dir(folder), interp.StdIO(nil, log, log),
		interp.Params("-e", "-o", "pipefail"), interp.ExecHandlers(handlers...))
	if err != nil {
		return "", err
	}
	ctx, stop := context.WithTimeout(t.Context(), 10*time.Minute)
	err = shell.Run(ctx, parseShell(t, script))
	stop()
	_ = shell.Run(t.Context(), parseShell(t, "wait")) // they were stopped, so their status says nothing
	output, _ := os.ReadFile(log.Name())
	return string(output), err
}
