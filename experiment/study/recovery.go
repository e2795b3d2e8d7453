package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/experiment/report"
)

func init() {
	register(Study{
		Name: "recovery", Title: "Drop and recovery after a hot spot",
		Text: "Postigo et al. (SNTA 2024) found that the damage of a hot spot lasts, and keeps growing after " +
			"its cause has stopped; that topologies differ in it; and that a countermeasure must act fast. " +
			"Only their abstract was at hand, so the sizes, loads and routings here are hwsim's own. " +
			"Forty of about 1,000 nodes overload one tenfold, while the rest exchange uniform traffic at 0.4.",
		experiments: []func(*lab) error{recoveryByLength, recoveryByRouting, recoveryTrees, recoveryBoundary},
	})
}

// network is a scenario of the study, and its routing.
type network struct {
	name, short string
	trial
}

// A flattened butterfly is routed both ways, since that matters more than the topology.
var networks = []network{
	{"Fat tree", "tree", trial{"fattree.toml", ""}},
	{"Dragonfly, UGAL", "dragon", trial{"dragonfly.toml", ""}},
	{"Flatfly, adaptive", "fly", trial{"flatfly.toml", ""}},
	{"Flatfly, UGAL", "fly-UGAL", trial{"flatfly.toml", "network.routing=ugal"}},
}

// fatTree is its place among the networks.
const fatTree = 0

func networkNames() []string { return values(networks, func(n network) string { return n.name }) }

// byNetwork writes a value for each, after its short name.
func byNetwork[T any](items []T, write func(T) string) string {
	var words []string
	for i, item := range items {
		words = append(words, networks[i].short+" "+write(item))
	}
	return strings.Join(words, ", ")
}

func inCycles(x float64) string { return spell("%.0f", x) }

func inPercent(x float64) string { return spell("%.0f%%", x) }

// recoveryOnset is the cycle in which the scenarios' hot spot begins.
const recoveryOnset = 4000

// halted ends the hot spot after that many cycles.
func halted(cycles float64) string {
	return fmt.Sprint("traffic.hot.halt=", recoveryOnset+max(int(cycles), 1))
}

// lasting is a hot spot of that length, in a run with time to recover.
func lasting(cycles float64) string {
	return fmt.Sprint(halted(cycles), " cycles=", 20000+7*int(cycles))
}

// recovered reads a figure of the bystanders' recovery, which is not a number if there is none.
func recovered(read func(*experiment.Recovery) float64) metric {
	return func(r *experiment.Result) float64 {
		if r.Traffic[0].Recovery == nil {
			return math.NaN()
		}
		return read(r.Traffic[0].Recovery)
	}
}

var (
	depth    = recovered(func(r *experiment.Recovery) float64 { return 100 * r.Depth })
	duration = recovered(func(r *experiment.Recovery) float64 { return optional(r.Time) })
	outlasts = recovered(func(r *experiment.Recovery) float64 { return optional(r.Outlasts) })
	worstAt  = recovered(func(r *experiment.Recovery) float64 { return float64(r.LowestAt - r.Onset) })

	depthAxis               = figure.Axis{Label: "Depth of the drop (%)", Max: 100}
	courseAxis, courseSpans = onsetAxis(-3000, 45_000), []figure.Span{{Name: "hot spot", To: shownLength}}
)

// The hot spot whose course is drawn, and the longest.
const shownLength, longestLength = 4000, 8000

func above(bound float64) func(float64) bool { return func(x float64) bool { return x > bound } }

func recoveryByLength(l *lab) error {
	lengths := []float64{0, 1000, 2000, shownLength, longestLength}
	runs, err := each(l, networks, func(n network) ([]*experiment.Result, error) {
		return each(l, lengths, func(cycles float64) (*experiment.Result, error) {
			return l.run(n.file, n.settings, lasting(cycles))
		})
	})
	if err != nil {
		return err
	}
	shown, longest := column(runs, slices.Index(lengths, shownLength)), column(runs, len(lengths)-1)
	calm, after, worst := values(column(runs, 0), depth), values(longest, outlasts), values(shown, worstAt)
	l.target("With no hot spot, no network drops by 5%", ownGoal,
		byNetwork(calm, inPercent), all(calm, func(d float64) bool { return d < 5 }))
	l.target("Cycles that damage outlasts a hot spot of 8000", "it lasts",
		byNetwork(after, inCycles), all(after, above(0)))
	slowest := slices.Max(values(slices.Concat(runs...), duration))
	l.target("Every network recovers from each; the longest takes", ownGoal, inCycles(slowest), slowest > 0)
	l.compare("The worst comes after one of 4000 has ended, at", "it keeps growing",
		byNetwork(worst, inCycles), all(worst, above(shownLength)))

	throughput := func(p experiment.Point) float64 { return p.Accepted }
	course := figure.Lines{
		X: courseAxis, Y: figure.Axis{Label: "Bystanders' throughput (flits per cycle)"}, Spans: courseSpans,
	}
	for i, r := range shown {
		course.Series = append(course.Series, history(networks[i].name, r.Traffic[0], recoveryOnset, throughput))
	}
	byLength := func(y figure.Axis, measure metric) figure.Lines {
		x := figure.Axis{Label: "Length of the hot spot (cycles)"}
		return figure.Lines{X: x, Y: y, Series: curves(networkNames(), lengths, runs, measure)}
	}
	section := figure.Section{
		Title: "By length of the hot spot",
		Text:  "Flatfly, or fly, is the flattened butterfly. Times are cycles from the onset.",
		Table: [][]string{{"network", "length", "depth", "worst at", "time to recover", "of which after the hot spot"}},
		Panels: []figure.Panel{{
			File: "course.svg", Figure: course,
			Caption: "Once the tree has drained, the bystanders catch up on what they could not send.",
		}, {
			File: "depth.svg", Figure: byLength(depthAxis, depth),
			Caption: "The worst window of 1000 cycles, against those before the onset.",
		}, {
			File: "time.svg", Figure: byLength(figure.Axis{Label: "Time to recover (cycles)"}, duration),
			Caption: "From the onset until throughput is back at 95%.",
		}},
	}
	for n, row := range runs {
		for i, r := range row {
			section.Table = append(section.Table, []string{
				networks[n].name, fmt.Sprint(lengths[i]), spell("%.1f%%", depth(r)),
				inCycles(worstAt(r)), inCycles(duration(r)), inCycles(outlasts(r)),
			})
		}
	}
	l.show(section)
	return nil
}

// recoveryTrees shows why the damage outlasts its cause.
func recoveryTrees(l *lab) error {
	runs, err := each(l, networks, func(n network) (*experiment.Result, error) {
		return l.simulate(trial{n.file, n.settings + " " + lasting(shownLength)}, experiment.Options{Samples: 98})
	})
	if err != nil {
		return err
	}
	sizes := figure.Lines{X: courseAxis, Y: figure.Axis{Label: "Blocked links"}, Spans: courseSpans}
	for i, r := range runs {
		sizes.Series = append(sizes.Series, blockedLinks(networks[i].name, r.Usage))
	}
	l.show(figure.Section{Title: "The congestion tree", Panels: []figure.Panel{{
		File: "tree.svg", Figure: sizes,
		Caption: "Links between switches at whose end some lane is over three quarters full.",
	}, {
		File: "tree-buffers.svg", Figure: report.NewTree(runs[fatTree].Usage).Buffers(),
		Caption: "The fat tree's buffers, by their distance from the hot node. " +
			"The hot spot lasts from cycle 4000 to 8000.",
	}}})
	return nil
}

func blockedLinks(name string, u *experiment.Usage) figure.Series {
	s := figure.Series{Name: name}
	for span, end := range u.Cycles[1:] {
		p := figure.Point{X: float64(end - recoveryOnset)}
		for _, link := range u.Links {
			if strings.HasPrefix(link.From, "switch") && link.Buffer != nil && link.Buffer[span] > 0.75 {
				p.Y++
			}
		}
		s.Points = append(s.Points, p)
	}
	return s
}
