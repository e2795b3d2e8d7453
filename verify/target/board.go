package target

import (
	"context"
	"fmt"
	"strings"

	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/cosim/fpga"
	"hwsim/fault"
)

// openBoard greets the board, and finds where the RTL on it comes from.
func (o Options) openBoard(ctx context.Context) (*Target, error) {
	bauds, flags := fpga.Bauds, []string{"--on", string(Board), "--port", o.Port}
	switch {
	case o.Port == "":
		return nil, fault.BadInput.Errorf("a board needs --port; `hwsim board list` shows those that are attached")
	case o.Baud < 0:
		return nil, fault.BadInput.Errorf("--baud must be above 0")
	case o.Baud > 0:
		bauds = []int{o.Baud}
		flags = append(flags, "--baud", fmt.Sprint(o.Baud))
	}
	sources, err := o.Sources()
	if err != nil {
		return nil, err
	}
	b, err := board.Connect(ctx, o.Port, link.New(link.Port(o.Port), bauds...))
	if err != nil {
		return nil, err
	}
	opened := &Target{Target: b, Tool: b.String(), RTL: sources.String(), Flags: flags, Jobs: 1}
	if strings.HasPrefix(sources.Digest, b.RTL) {
		return opened, nil
	}
	if o.RTL != "" || b.Checkout && o.InCheckout() {
		b.Close()
		return nil, fmt.Errorf("%s was built from other RTL (%s) than that in %s; build and flash it anew", b, b.RTL, sources)
	}
	const warning = "The board was built from other RTL than that in %s, so the verdict says nothing of that.\n"
	o.Logf(warning, sources)
	opened.RTL = fmt.Sprintf("another folder (%s)", b.RTL)
	return opened, nil
}
