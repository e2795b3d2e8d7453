package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"hwsim/internal/cache"
	"hwsim/internal/must"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"hwsim": Main}) }

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// runScripts runs the command as users type it, outside the checkout at $ROOT.
func runScripts(t *testing.T, folder string, variables ...string) {
	// Scripts have no home, so they must be told where the caches are.
	goCaches := strings.Split(string(must.Get(exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output())), "\n")
	variables = append(variables, "GOCACHE="+goCaches[0], "GOMODCACHE="+goCaches[1],
		"HWSIM_CACHE="+must.Get(cache.Root()), "ROOT="+must.Get(filepath.Abs(checkoutRoot)))
	testscript.Run(t, testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, variables...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "plant": plant, "await": await, "capture": capture,
		},
	})
}

// exits STATUS COMMAND... runs a command that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// replace FILE OLD NEW changes the first OLD in a file, which must have one.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o666))
}

// plant FILE OLD NEW makes the folder bugged: the RTL with one change.
func plant(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.RemoveAll(ts.MkAbs("bugged")))
	ts.Check(os.CopyFS(ts.MkAbs("bugged"), os.DirFS(filepath.Join(ts.Getenv("ROOT"), "rtl"))))
	replace(ts, false, []string{filepath.Join("bugged", args[0]), args[1], args[2]})
}

// await PATH waits for a command in the background to make a file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for start := time.Now(); time.Since(start) < 10*time.Minute; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s does not appear", args[0])
}

// capture NAME PATTERN sets a variable to the pattern's first group in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	m := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if m == nil {
		ts.Fatalf("no match for %#q in stdout", args[1])
	}
	ts.Setenv(args[0], m[1])
}
