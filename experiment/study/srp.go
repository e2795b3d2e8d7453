package study

import (
	"math"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

func init() {
	register(Study{
		Name: "srp", Title: "The Speculative Reservation Protocol",
		Text: "An overloaded destination fills a lossless fabric's buffers backwards, and stalls flows that have " +
			"nothing to do with it. ECN acts after that. SRP (Jiang, Becker, Michelogiannakis and Dally, HPCA 2012) " +
			"books the destination's time first, and hides that exchange behind packets that may be dropped. " +
			"These are its authors' experiments on 256 nodes. " +
			"The paper's plotted values were not at hand, so the comparisons test its orderings.",
		experiments: []func(*lab) error{
			srpTuning, srpCombined, srpBySenders, srpHotSpot, srpStep, srpBurst, srpUniform, srpByMessage, srpByBudget,
		},
	})
}

var (
	protocols     = set("nic.protocol", "none", "ecn", "srp")
	protocolNames = []string{"No control", "ECN", "SRP", "Tuned ECN"}
)

// The places of the protocols.
const (
	withNone = iota
	withECN
	withSRP
	withTunedECN
)

// fourfold makes combined.toml a milder hot spot among busier bystanders.
const fourfold = "traffic.hot.load=0.1 traffic.rest.load=0.4"

// hot returns the group that sends to the hot node, which a scenario lists last.
func hot(r *experiment.Result) experiment.GroupResult { return r.Traffic[len(r.Traffic)-1] }

// hotSenders is the number of sources in that group.
const hotSenders = 40

// hotBusy returns the share of cycles in which the hot node receives data.
func hotBusy(r *experiment.Result) float64 { return hotSenders * hot(r).Accepted }

// kept returns the share of what the bystanders offer that gets through.
func kept(r *experiment.Result) float64 { return accepted(r) / r.Traffic[0].Offered }

func firstLatency(r *experiment.Result) float64 { return latency(r.Traffic[0]) }

func srpCombined(l *lab) error {
	runs, err := contest(l, "combined.toml", []string{fourfold, ""})
	if err != nil {
		return err
	}
	none, srp := runs[withNone][0], runs[withSRP][0]
	l.target("Fourfold hot spot, no control: bystanders keep under half", ownGoal,
		spell("%.3f", kept(none)), kept(none) > 0 && kept(none) < 0.5)
	l.target("With SRP they keep 0.97 or more", ownGoal, spell("%.3f", kept(srp)), kept(srp) >= 0.97)
	l.target("The hot node stays 0.9 busy or more", ownGoal, spell("%.3f", hotBusy(srp)), hotBusy(srp) >= 0.9)
	l.target("Its senders' Jain index is 0.95 or more", ownGoal,
		spell("%.3f", hot(srp).Fairness), hot(srp).Fairness >= 0.95 && hotBusy(srp) > 0)
	section := figure.Section{Title: "Combined: a hot spot among bystanders", Table: [][]string{{
		"overload", "protocol",
		"bystanders keep", "their latency", "their flits dropped",
		"hot node busy", "its senders' Jain index", "their flits dropped",
	}}}
	for i, overload := range []string{"fourfold", "fortyfold"} {
		bars := figure.Bars{
			X: figure.Named("", "Bystanders keep", "Hot node busy", "Senders' Jain index"),
			Y: figure.Axis{Label: "Share", Max: 1.05},
		}
		for p, r := range column(runs, i) {
			shares := []float64{kept(r), hotBusy(r), hot(r).Fairness}
			hotDrops := 100 * hot(r).Dropped / hot(r).Accepted
			bars.Series = append(bars.Series, curve(protocolNames[p], nil, shares))
			section.Table = append(section.Table, []string{
				overload, protocolNames[p],
				spell("%.3f", kept(r)), spell("%.0f", firstLatency(r)), spell("%.1f%%", dropRate(r)),
				spell("%.3f", hotBusy(r)), spell("%.3f", hot(r).Fairness), spell("%.1f%%", hotDrops),
			})
		}
		rest := runs[withNone][i].Traffic[0].Offered
		section.Panels = append(section.Panels, figure.Panel{
			File: "combined-" + overload + ".svg", Figure: bars,
			Caption: "Forty senders overload one node " + overload + spell(", while the rest offer %.1f.", rest),
		})
	}
	l.show(section)
	return nil
}

func srpHotSpot(l *lab) error {
	const fromReset = "warmup=0 cycles=600000 window=15000"
	settings := []string{"", fromReset, fromReset + " traffic.hot.load=0.1", "switch.ttw=0"}
	runs, err := contest(l, "hotspot.toml", settings)
	if err != nil {
		return err
	}
	l.saturates("Reservations fill a node to 1 / (1 + epsilon)", 1/1.05, hotBusy(runs[withSRP][3]))
	ecn, srp := hot(runs[withECN][0]).Fairness, hot(runs[withSRP][0]).Fairness
	l.compare("Jain's index of a hot node's senders: SRP, ECN", "SRP is fairer", spell("%.4f", srp, ecn), srp > ecn)
	tuned := hot(runs[withTunedECN][0]).Fairness
	l.compare("The same: SRP, tuned ECN", "SRP is fairer", spell("%.4f", srp, tuned), srp > tuned)
	busy := func(p experiment.Point) float64 { return hotSenders * p.Accepted }
	lines := figure.Lines{
		X: figure.Axis{Label: "Time (cycles)"}, Y: figure.Axis{Label: "Hot node busy (share of cycles)", Max: 1.05},
	}
	for p, r := range column(runs, 1) {
		lines.Series = append(lines.Series, history(protocolNames[p], hot(r), 0, busy))
	}
	lines.Series = append(lines.Series, history("ECN, fourfold overload", hot(runs[withECN][2]), 0, busy))
	l.show(figure.Section{Title: "Hot spot", Panels: []figure.Panel{{
		File: "hotspot.svg", Figure: lines,
		Caption: "Forty senders at full rate. ECN marks every packet that was queued before it took hold, " +
			"so it throttles too hard, and eases off slowly.",
	}}})
	return nil
}

// disturbance returns the bystanders' worst latency in a window, over their mean before the
// onset, and the cycles for which that ratio is above 1.5.
func disturbance(r *experiment.Result) (worst, cycles float64) {
	g := r.Traffic[0]
	if len(g.Series) < 2 || g.Series[0].Cycle >= srpOnset || g.Series[len(g.Series)-1].Cycle < srpOnset {
		return math.NaN(), math.NaN()
	}
	var sum, count float64
	for _, p := range g.Series {
		if p.Cycle < srpOnset {
			sum += windowLatency(p)
			count++
			continue
		}
		ratio := windowLatency(p) / (sum / count)
		worst = max(worst, ratio)
		if ratio > 1.5 {
			cycles += float64(g.Series[1].Cycle - g.Series[0].Cycle)
		}
	}
	return worst, cycles
}

func worstDisturbance(r *experiment.Result) float64 {
	worst, _ := disturbance(r)
	return worst
}

func windowLatency(p experiment.Point) float64 { return optional(p.Latency) }

// srpOnset is the cycle in which the step and the burst begin.
const srpOnset = 100_000

// transient draws the bystanders' latency under each protocol.
func transient(runs []*experiment.Result, cause figure.Span, x figure.Axis, highest float64) figure.Lines {
	y := figure.Axis{Label: "Bystanders' mean latency (cycles)", Log: true, Min: 400, Max: highest}
	lines := figure.Lines{X: x, Y: y, Spans: []figure.Span{cause}}
	for p, r := range runs {
		lines.Series = append(lines.Series, history(protocolNames[p], r.Traffic[0], srpOnset, windowLatency))
	}
	return lines
}

func srpStep(l *lab) error {
	runs, err := contest(l, "step.toml", []string{""})
	if err != nil {
		return err
	}
	ecnWorst, ecnCycles := disturbance(runs[withECN][0])
	srpWorst, srpCycles := disturbance(runs[withSRP][0])
	l.target("Step: bystanders' worst latency is lower: SRP, ECN", "SRP responds sooner",
		spell("%.2fx", srpWorst, ecnWorst), srpWorst < ecnWorst)
	l.target("It is over 1.5x for fewer cycles: SRP, ECN", "SRP responds sooner",
		spell("%.0f", srpCycles, ecnCycles), srpCycles < ecnCycles)
	tunedWorst := worstDisturbance(runs[withTunedECN][0])
	l.compare("Worst latency is lower: SRP, tuned ECN", "SRP responds sooner",
		spell("%.2fx", srpWorst, tunedWorst), srpWorst < tunedWorst)
	l.compare("SRP responds within 2 us, at 1 GHz", "almost at once",
		spell("%.0f us", srpCycles/1000), srpCycles <= 2000)
	l.compare("ECN needs 100 us or more", "hundreds of us", spell("%.0f us", ecnCycles/1000), ecnCycles >= 100_000)
	cause := figure.Span{Name: "hot spot", To: 150_000}
	l.show(figure.Section{Title: "Step", Panels: []figure.Panel{{
		File: "step.svg",
		Caption: "Uniform traffic at 0.4, to which forty nodes add a hot spot. " +
			"A message counts in the window in which it is delivered.",
		Figure: transient(column(runs, 0), cause, onsetAxis(-20_000, 170_000), 150_000),
	}}})
	return nil
}

func srpBurst(l *lab) error {
	sizes := []float64{256, 1024}
	runs, err := contest(l, "burst.toml", set("traffic.hot.message", sizes...))
	if err != nil {
		return err
	}
	section := figure.Section{Title: "Burst"}
	for i, size := range sizes {
		worst := values(column(runs, i), worstDisturbance)
		srp, ecn, tuned := worst[withSRP], worst[withECN], worst[withTunedECN]
		l.compare(spell("Bursts of %g flits: worst latency is lower: SRP, ECN, tuned ECN", size), "SRP responds sooner",
			spell("%.2fx", srp, ecn, tuned), srp < min(ecn, tuned))
		section.Panels = append(section.Panels, figure.Panel{
			File:    spell("burst-%g.svg", size),
			Caption: spell("The same traffic, and forty nodes each send one message of %g flits to one node.", size),
			Figure:  transient(column(runs, i), figure.Span{Name: "burst"}, onsetAxis(-10_000, 60_000), 20_000),
		})
	}
	l.show(section)
	return nil
}

// dropRate returns the first group's dropped flits, as a percentage of those delivered.
func dropRate(r *experiment.Result) float64 { return 100 * r.Traffic[0].Dropped / accepted(r) }
