package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment/figure"
)

// tolerated is the depth of a drop, in percent, that a countermeasure must stay under.
const tolerated = 10

// countermeasure gives the settings that start it some cycles after the onset of a hot spot that would not end.
type countermeasure struct {
	name     string
	promised bool // that some starts are in time, and some too late, on every network
	after    func(cycles float64) string
}

func lateProtocol(settings string) func(float64) string {
	return func(cycles float64) string {
		return fmt.Sprint("traffic.hot.halt=1e9 ", settings, " nic.protocol_start=", recoveryOnset+int(cycles))
	}
}

var countermeasures = []countermeasure{
	{"Halt", true, halted},
	{"SRP", true, lateProtocol("nic.protocol=srp")},
	{"ECN", false, lateProtocol("nic.protocol=ecn")},
	{"Sharper ECN", false, lateProtocol("nic.protocol=ecn nic.ecn.step=160 nic.ecn.queue=128")},
}

// boundary lies between the latest delay that keeps the drop tolerable and the next that was tried.
type boundary struct {
	inTime, tooLate float64 // -Inf or +Inf if there is none
	tried           []figure.Point
}

// findBoundary doubles the delay until the drop is too deep, and then halves the gap.
func findBoundary(depthAfter func(delay float64) (float64, error)) (b boundary, err error) {
	const first, last, halvings = 500, 8000, 3
	b.inTime, b.tooLate = math.Inf(-1), math.Inf(1)
	try := func(delay float64) {
		var deep float64
		deep, err = depthAfter(delay)
		if deep < tolerated {
			b.inTime = delay
		} else {
			b.tooLate = delay
		}
		b.tried = append(b.tried, figure.Point{X: delay, Y: deep})
	}
	for delay := 0.0; err == nil && delay <= last && delay < b.tooLate; delay = max(2*delay, first) {
		try(delay)
	}
	for i := 0; err == nil && i < halvings && b.bounded(); i++ {
		try(math.Round((b.inTime + b.tooLate) / 2))
	}
	slices.SortFunc(b.tried, func(p, q figure.Point) int { return cmp.Compare(p.X, q.X) })
	return b, err
}

func (b boundary) bounded() bool { return !math.IsInf(b.tooLate-b.inTime, 0) }

// String gives the latest delay that is known to be in time.
func (b boundary) String() string {
	switch {
	case b.inTime < 0:
		return "never"
	case b.bounded():
		return fmt.Sprint(b.inTime)
	}
	return fmt.Sprint("over ", b.inTime)
}

func recoveryBoundary(l *lab) error {
	found, err := each(l, countermeasures, func(c countermeasure) ([]boundary, error) {
		return each(l, networks, func(n network) (boundary, error) {
			return findBoundary(func(delay float64) (float64, error) {
				r, err := l.run(n.file, n.settings, "cycles=25000", c.after(delay))
				if err != nil {
					return 0, err
				}
				return depth(r), nil
			})
		})
	})
	if err != nil {
		return err
	}
	section := figure.Section{
		Title: "How late may a countermeasure start?",
		Table: [][]string{append([]string{"latest start, in cycles from the onset"}, networkNames()...)},
		Text: "The hot spot would not end by itself, and the drop must stay under 10% for 22,000 cycles " +
			"from its onset. Halt stops the offenders. ECN has the parameters of the SRP study; " +
			"the sharper one marks from 128 flits, and a notice throttles ten times as hard.",
	}
	bars := figure.Bars{
		X: figure.Named("", networkNames()...), Y: figure.Axis{Label: "Latest start (cycles from the onset)"},
	}
	var searches []figure.Panel
	for i, c := range countermeasures {
		section.Table = append(section.Table, append([]string{c.name}, values(found[i], boundary.String)...))
		searches = append(searches, drawSearches(c.name, found[i]))
		latest := values(found[i], func(b boundary) float64 { return max(b.inTime, 0) })
		bars.Series = append(bars.Series, curve(c.name, nil, latest))
		note := l.compare
		if c.promised {
			note = l.target
		}
		note("Latest start for a drop under 10%: "+c.name, "must act fast",
			byNetwork(found[i], boundary.String), all(found[i], boundary.bounded))
	}
	const missing = "Where a bar is missing, even a start at the onset is too late."
	section.Panels = append([]figure.Panel{{File: "boundary.svg", Caption: missing, Figure: bars}}, searches...)
	l.show(section)
	return nil
}

// drawSearches takes a countermeasure's name, and its boundary on each network.
func drawSearches(name string, found []boundary) figure.Panel {
	lines := figure.Lines{Title: name, X: figure.Axis{Label: "Start (cycles from the onset)", Max: 4000}, Y: depthAxis}
	for n, b := range found {
		lines.Series = append(lines.Series, figure.Series{Name: networks[n].name, Points: b.tried})
	}
	lines.Series = append(lines.Series, theory(curve("", []float64{0, 8000}, []float64{tolerated, tolerated})))
	file := "late-" + strings.ReplaceAll(strings.ToLower(name), " ", "-") + ".svg"
	return figure.Panel{File: file, Caption: "Every start that the search tried.", Figure: lines}
}
