package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress counts cycles on standard error, if that is a terminal.
type progress struct{ bar *progressbar.ProgressBar }

// newProgress takes the total, or 0 if that is not known.
func newProgress(cycles int64) progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return progress{}
	}
	if cycles == 0 {
		cycles = -1
	}
	return progress{progressbar.NewOptions64(cycles,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(200*time.Millisecond),
		progressbar.OptionSetItsString("cycles"), progressbar.OptionShowIts(), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)}
}

// A bar that cannot be drawn is no reason to stop, so its errors are dropped.

func (p progress) add(cycles int64) {
	if p.bar != nil {
		_ = p.bar.Add64(cycles)
	}
}

// clear makes way for other text.
func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
