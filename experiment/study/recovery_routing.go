package study

import (
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

type topology struct{ name, file string }

// topologies holds the study's three. A fat tree has no UGAL, and is listed first.
var topologies = []topology{
	{"Fat tree", "fattree.toml"}, {"Dragonfly", "dragonfly.toml"}, {"Flatfly", "flatfly.toml"},
}

// recoveryByRouting compares the topologies under one routing at a time.
func recoveryByRouting(l *lab) error {
	section := figure.Section{
		Title: "Topologies under the same routing",
		Text:  "A hot spot of 8000 cycles. A dragonfly has one minimal path, so adaptive routing changes nothing there.",
		Table: [][]string{{"routing", "topology", "depth", "time to recover", "of which after the hot spot"}},
	}
	for _, routing := range []string{"minimal", "adaptive", "ugal"} {
		rivals := topologies
		if routing == "ugal" {
			rivals = topologies[1:]
		}
		runs, err := each(l, rivals, func(t topology) (*experiment.Result, error) {
			return l.run(t.file, "network.routing="+routing, lasting(longestLength))
		})
		if err != nil {
			return err
		}
		for i, r := range runs {
			row := []string{routing, rivals[i].name, spell("%.1f%%", depth(r)), inCycles(duration(r)), inCycles(outlasts(r))}
			section.Table = append(section.Table, row)
		}
		depths := values(runs, depth)
		l.compare("All "+routing+": depths span over 10 points", "topologies differ",
			spell("%.0f%%", depths...), slices.Max(depths)-slices.Min(depths) > 10)
		compareFlatFly(l, routing, runs[len(runs)-1], runs[:len(runs)-1])
	}
	l.show(section)
	return nil
}

// compareFlatFly tests the paper's claims for the flattened butterfly against the best of the other topologies.
func compareFlatFly(l *lab, routing string, fly *experiment.Result, others []*experiment.Result) {
	least := slices.Min(values(others, depth))
	l.compare("All "+routing+": flatfly's depth, and the best other's", "most resilient",
		spell("%.0f%%", depth(fly), least), depth(fly) < least)
	shortest := slices.Min(values(others, outlasts))
	l.compare("All "+routing+": its damage lasts half as long", "always quickly",
		spell("%.0f", outlasts(fly), shortest), outlasts(fly) <= shortest/2)
}
