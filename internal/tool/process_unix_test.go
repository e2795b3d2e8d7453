//go:build unix

package tool

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"hwsim/internal/must"
)

// family is a tool whose child holds its output open for as long as it lives.
func family(ctx context.Context, output *os.File, last string) *Process {
	p := Command(ctx, "sh", "-c", "sleep 100 & echo started; "+last)
	p.Stdout = output
	return p
}

func TestNothingOutlivesATool(t *testing.T) {
	const asParent = "HWSIM_TEST_PARENT"
	if os.Getenv(asParent) != "" {
		t.Fatal(family(t.Context(), os.Stdout, "wait").Run())
	}
	for how, start := range map[string]func(output *os.File) (end func()){
		"it ends": func(output *os.File) func() {
			must.Succeed(family(t.Context(), output, "").Run())
			return func() {}
		},
		"it is cancelled": func(output *os.File) func() {
			ctx, cancel := context.WithCancel(t.Context())
			p := family(ctx, output, "wait")
			must.Succeed(p.Start())
			return func() {
				cancel()
				_ = p.Wait()
			}
		},
		"its parent is killed": func(output *os.File) func() {
			parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			parent.Env, parent.Stdout = append(parent.Environ(), asParent+"=1"), output
			must.Succeed(parent.Start())
			return func() { _, _ = parent.Process.Kill(), parent.Wait() }
		},
	} {
		ours, theirs, err := os.Pipe()
		must.Succeed(err)
		end, printed := start(theirs), bufio.NewReader(ours)
		must.Succeed(theirs.Close())
		if line := must.Get(printed.ReadString('\n')); line != "started\n" {
			t.Fatalf("%s: it prints %q", how, line)
		}
		end()
		must.Succeed(ours.SetReadDeadline(time.Now().Add(30 * time.Second)))
		if _, err := io.ReadAll(printed); err != nil {
			t.Errorf("%s, and its child lives on: %v", how, err)
		}
	}
}
