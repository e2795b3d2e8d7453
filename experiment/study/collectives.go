package study

import (
	"fmt"
	"math"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/fault"
	"hwsim/rtl"
)

func init() {
	register(Study{
		Name: "collectives", Title: "All-reduce on a Clos: ECMP, spraying, adaptive routing and circuits",
		Text: "A collective has few flows, and goes at the pace of its slowest. ECMP hashes some of them onto one link. " +
			"Spraying and adaptive routing choose for each packet, and a circuit keeps to the path that was lightest " +
			"when its flow began. Each is tried with and without SRP, on a whole Clos and on a damaged one. " +
			"No paper is repeated here: the targets are hwsim's own.",
		experiments: []func(*lab) error{collectivesByRouting},
		withTools:   []func(*lab) error{collectiveWithRTL},
	})
}

// damaged takes a twentieth of the links between switches out.
const damaged = "network.failed=0.05"

// busShare returns the bus bandwidth of a run's collective, as a share of its bound.
func busShare(r *experiment.Result) float64 {
	g := r.Traffic[0]
	if g.Collective == nil {
		return math.NaN()
	}
	return g.BusbwGbps / g.Collective.BoundBusbwGbps
}

func collectivesByRouting(l *lab) error {
	const ecmp, spraying, adaptive, circuits = 0, 1, 2, 3
	routings := set("network.routing", "ecmp", "random", "adaptive", "circuit")
	axis := figure.Named("Routing", "ECMP", "spraying", "adaptive", "circuits")
	const whole, wholeSRP, broken, brokenSRP = 0, 1, 2, 3
	conditions := []string{"", "nic.protocol=srp", damaged, damaged + " nic.protocol=srp"}
	names := []string{"whole", "whole, SRP", "damaged", "damaged, SRP"}

	for _, algorithm := range []string{"ring", "halving-doubling"} {
		runs, err := l.grid("clos.toml", with(conditions, "traffic.job.algorithm="+algorithm), routings)
		if err != nil {
			return err
		}
		shares := values(runs, func(row []*experiment.Result) []float64 { return values(row, busShare) })
		over := func(condition, routing, otherCondition, otherRouting int) float64 {
			return shares[condition][routing] / shares[otherCondition][otherRouting]
		}
		atLeast := func(claim string, least float64, ratios ...float64) {
			l.target(algorithm+": "+claim, ownGoal, spell("%.2f", ratios...), slices.Min(ratios) >= least)
		}
		best := slices.Max(slices.Concat(shares...))
		l.target(algorithm+": every run ends, and none beats its bound", ownGoal, spell("%.2f", best), best <= 1)
		atLeast("whole, spraying and adaptive give 1.5 times ECMP's busbw", 1.5,
			over(whole, spraying, whole, ecmp), over(whole, adaptive, whole, ecmp))
		atLeast("whole, circuits give twice ECMP's", 2, over(whole, circuits, whole, ecmp))
		atLeast("damaged, spraying and adaptive give 1.25 times ECMP's", 1.25,
			over(broken, spraying, broken, ecmp), over(broken, adaptive, broken, ecmp))
		var withSRP []float64
		for routing := range routings {
			withSRP = append(withSRP, over(wholeSRP, routing, whole, routing), over(brokenSRP, routing, broken, routing))
		}
		least, most := slices.Min(withSRP), slices.Max(withSRP)
		l.compare(algorithm+": SRP changes busbw by under a tenth", "little overhead",
			spell("%.2f", least)+" to "+spell("%.2f", most), least > 0.9 && most < 1.1)

		bars := figure.Bars{
			X: axis, Y: figure.Axis{Label: "Bus bandwidth (share of the bound)", Max: 1},
			Series: curves(names, nil, runs, busShare),
		}
		l.show(figure.Section{Title: "By " + algorithm, Panels: []figure.Panel{{
			File: algorithm + ".svg", Figure: bars,
			Caption: "An all-reduce of 1 MiB on 128 nodes. The damaged Clos lacks a twentieth of its links between switches.",
		}}})
	}
	return nil
}

// collectiveWithRTL repeats a small run with the first leaf in Verilator, whose outputs are compared with the model's.
func collectiveWithRTL(l *lab) error {
	const claim = "With a leaf's RTL in the loop, ECMP on the damaged Clos gives the same run"
	t := trial{"clos.toml", damaged + " traffic.job.algorithm=halving-doubling traffic.job.message=128KiB"}
	model, err := l.run(t.file, t.settings)
	if err != nil {
		return err
	}
	r, err := l.simulateWithRTL(t)
	switch {
	case l.ctx.Err() != nil:
		return err
	case fault.KindOf(err) == fault.Unchecked:
		l.unchecked(claim, ownGoal, err)
	case err != nil:
		l.target(claim, ownGoal, firstLine(err), false)
	default:
		unit := r.InLoop[0]
		measured := fmt.Sprintf("%d cycles and %d bits are equal", unit.Cycles, unit.Bits)
		l.target(claim, ownGoal, measured, r.Digest == model.Digest && r.Completion != nil)
	}
	return nil
}

// simulateWithRTL has Verilator stand in for switch 0.
func (l *lab) simulateWithRTL(t trial) (*experiment.Result, error) {
	sources, err := verilator.ReadSources("built-in RTL", rtl.Files)
	if err != nil {
		return nil, err
	}
	simulator, err := verilator.New(l.ctx, sources)
	if err != nil {
		return nil, err
	}
	return l.simulate(t, experiment.Options{InLoop: []cosim.InLoop{{Target: simulator}}})
}
