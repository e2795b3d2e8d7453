package equivalence

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"sync"
	"time"

	"hwsim/fault"
	"hwsim/internal/aig"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// script merges the signals that induction shows to be equal, and leaves the rest to IC3.
const script = "read_aiger miter.aig; &get; &scorr; &put; pdr"

// limited runs a command for so many seconds of CPU time, so that a busy machine proves no less.
const limited = `ulimit -t "$0" && exec "$@"`

// checker asks ABC whether a miter's output ever goes high.
type checker struct {
	abc, shell *tool.Tool
	seconds    int
	answers    sync.Map // by digest, since designs share modules
}

func newChecker(timeout time.Duration) (*checker, error) {
	abc, err := tool.Find("yosys-abc", "yosys")
	if err != nil {
		return nil, err
	}
	shell, err := tool.Find("sh", "dash")
	return &checker{abc: abc, shell: shell, seconds: int(math.Ceil(timeout.Seconds()))}, err
}

func (c *checker) check(ctx context.Context, miter *aig.Circuit) (Verdict, error) {
	differs := miter.Outputs["differs"][0]
	if differs == aig.Low {
		return Proved, nil
	}
	files := cache.Files{"miter.aig": miter.AIGER(differs)}
	digest := files.Digest()
	if verdict, known := c.answers.Load(digest); known {
		return verdict.(Verdict), nil
	}
	verdict, err := c.ask(ctx, files)
	if err == nil {
		c.answers.Store(digest, verdict)
	}
	return verdict, err
}

func (c *checker) ask(ctx context.Context, files cache.Files) (Verdict, error) {
	work, remove, err := cache.Scratch(ctx)
	if err != nil {
		return Undecided, err
	}
	defer remove()
	if err := files.Write(work); err != nil {
		return Undecided, err
	}
	answer, err := c.shell.Run(ctx, work, "-c", limited, fmt.Sprint(c.seconds), c.abc.Path, "-s", "-q", script)
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case exit != nil && !exit.Exited(): // its time is up
		return Undecided, nil
	case err != nil:
		return Undecided, err
	case strings.Contains(answer, "Property proved"):
		return Proved, nil
	case strings.Contains(answer, "was asserted in frame"):
		return Differs, nil
	case strings.Contains(answer, "Property UNDECIDED"):
		return Undecided, nil
	}
	return Undecided, fault.Unchecked.Errorf("%s answers %.200q", c.abc.Name, answer)
}
