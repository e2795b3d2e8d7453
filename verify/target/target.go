// Package target opens what users name to run a design on: a simulator, a netlist, a board, or the model alone.
package target

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/verify/regress"
)

// Name is a kind of target.
type Name string

// The kinds of target.
const (
	Model     Name = "model"
	Verilator Name = "verilator"
	Icarus    Name = "icarus"
	Netlist   Name = "netlist"
	Board     Name = "board"
)

// Names lists them all.
var Names = []Name{Model, Verilator, Icarus, Netlist, Board}

// Find returns the one of these names that a user typed.
func Find(typed string, among ...Name) (Name, error) {
	var names []string
	for _, name := range among {
		names = append(names, string(name))
	}
	found, err := suggest.Find("target", typed, names)
	return Name(found), err
}

// Options say which design to run, and how to reach it. Errors name them by their flags.
type Options struct {
	RTL     string        // a folder; by default the checkout's, else the built-in copy
	DUT     string        // a design file, in place of that RTL
	Port    string        // of a board
	Baud    int           // of a board; 0 tries the usual rates
	Timeout time.Duration // for a simulator's answer; 0 for verilator.DefaultTimeout
	Log     io.Writer     // if not nil, gets news, such as that a build has begun

	wrapped *verilator.Sources // the sources that the design file gives
	window  *verilator.Window  // if not nil, Verilator writes a waveform of it
}

// Target is ready for use.
type Target struct {
	cosim.Target          // nil for the model
	Tool, RTL    string   // what runs the design, and where the design comes from
	Flags        []string // of `hwsim verify`, that choose it again
	Jobs         int      // the most checks that it can run at a time, or 0 for any number
}

// Open returns the target of that name.
func (o Options) Open(ctx context.Context, on Name) (*Target, error) {
	if err := o.checkPort(on); err != nil {
		return nil, err
	}
	if o.DUT != "" {
		return o.openDesign(ctx, on)
	}
	return o.open(ctx, on)
}

// Traced returns the design in Verilator, which writes a waveform of all its signals.
func (o Options) Traced(ctx context.Context, window verilator.Window) (cosim.Target, error) {
	o.window = &window
	opened, err := o.Open(ctx, Verilator)
	if err != nil {
		return nil, err
	}
	return opened.Target, nil
}

func (o Options) open(ctx context.Context, on Name) (*Target, error) {
	switch on {
	case Model:
		return o.openModel()
	case Verilator:
		return o.openVerilator(ctx)
	case Icarus:
		return o.openIcarus(ctx)
	case Netlist:
		return o.openNetlist(ctx)
	case Board:
		return o.openBoard(ctx)
	}
	return nil, fault.BadInput.Errorf("unknown target %q; want one of %s", on, Names)
}

// Logf writes news to the Log, if there is one.
func (o Options) Logf(format string, args ...any) {
	if o.Log != nil {
		fmt.Fprintf(o.Log, format, args...)
	}
}

// checkPort refuses a port that would go unused, since a pass would then be taken for the board's.
func (o Options) checkPort(used ...Name) error {
	if !slices.Contains(used, Board) && (o.Port != "" || o.Baud != 0) {
		const text = "--port is for a board, and so is --baud: add --on board to verify, or --hil UNIT=board to run"
		return fault.BadInput.Errorf(text)
	}
	return nil
}

// Sources reads the RTL.
func (o Options) Sources() (*verilator.Sources, error) {
	if o.wrapped != nil {
		return o.wrapped, nil
	}
	return regress.FindRTL(o.RTL)
}

// InCheckout tells whether the RTL is the checkout's own.
func (o Options) InCheckout() bool { return o.RTL == "" && regress.ShippedVectors() != regress.BuiltIn }

// Close releases what the target holds.
func (t *Target) Close() {
	if holder, ok := t.Target.(interface{ Close() }); ok {
		holder.Close()
	}
}

// String says what runs, and in what.
func (t *Target) String() string { return fmt.Sprintf("RTL from %s in %s", t.RTL, t.Tool) }
