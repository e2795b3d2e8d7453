// Package rig takes a unit from a scenario or vector to a board. It builds, emulates and soak-tests the bitstream.
package rig

import (
	"cmp"
	"context"

	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/scenario"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

// Engines lists what can go beside the unit. "auto" is both if they fit, and else the player.
var Engines = []string{"auto", "both", "player", "soak"}

// Plan says what goes on which board.
type Plan struct {
	target.Options          // the RTL; and a Baud other than 0 replaces the board's
	Board          string   // a known board's name, or a board file
	Source         string   // a scenario or a vector, for its unit
	Overrides      []string // of the scenario
	Engine         string   // one of Engines; "" is "auto"
}

func (p *Plan) board() (*fpga.Board, error) {
	b, err := fpga.FindBoard(p.Board)
	if err == nil && p.Baud != 0 {
		if err := b.SetBaud(p.Baud); err != nil {
			return nil, fault.BadInput.Errorf("--baud: %w", err)
		}
	}
	return b, err
}

func (p *Plan) design(ctx context.Context, b *fpga.Board) (*fpga.Design, error) {
	var err error
	p.Engine, err = suggest.Find("engine", cmp.Or(p.Engine, "auto"), Engines)
	if err != nil {
		return nil, fault.BadInput.Errorf("--engine: %w", err)
	}
	instance, err := p.instance(ctx)
	if err != nil {
		return nil, err
	}
	rtl, err := p.Sources()
	if err != nil {
		return nil, err
	}
	options := fpga.Options{Player: p.Engine != "soak", Soak: p.Engine != "player", Checkout: p.InCheckout()}
	return fpga.NewDesign(b, instance, rtl, options)
}

func (p *Plan) instance(ctx context.Context) (*unit.Instance, error) {
	if !regress.IsVector(p.Source) {
		s, err := scenario.LoadContext(ctx, p.Source, p.Overrides...)
		if err != nil {
			return nil, err
		}
		return unit.For(s)
	}
	if len(p.Overrides) > 0 {
		return nil, fault.BadInput.Errorf("--set needs a scenario, and %s is a vector", p.Source)
	}
	file, err := regress.OpenVector(p.Source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := vector.NewReader(p.Source, file)
	if err != nil {
		return nil, err
	}
	u, err := unit.Find(reader.Unit)
	if err != nil {
		return nil, err
	}
	return u.New(reader.Params)
}

func (p *Plan) announce(tool string) { p.Logf("Running %s.\n", tool) }
