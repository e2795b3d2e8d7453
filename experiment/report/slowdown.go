package report

import (
	"fmt"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

// slowdownPanels draws each group's slowdown against the size of its messages.
func slowdownPanels(r *experiment.Result) (panels []figure.Panel) {
	for _, g := range r.Traffic {
		if g.Slowdown == nil || len(panels) == mostFigures {
			continue
		}
		lines := []figure.Series{{Name: "median"}, {Name: "95th percentile"}, {Name: "99th percentile"}}
		for _, row := range g.Slowdown {
			for line, slowdown := range []float64{row.P50, row.P95, row.P99} {
				lines[line].Points = append(lines[line].Points, figure.Point{X: float64(row.MaxBytes), Y: slowdown})
			}
		}
		panels = append(panels, figure.Panel{
			File:    fmt.Sprintf("slowdown-%d.svg", len(panels)+1),
			Caption: "The latency of messages over that on an idle network. A point covers the sizes since the one before.",
			Figure: figure.Lines{
				Title: g.Name, Series: lines,
				X: figure.Axis{Label: "Flow size (bytes)", Log: true}, Y: figure.Axis{Label: "Slowdown", Log: true},
			},
		})
	}
	return panels
}

func slowdownTable(r *experiment.Result) [][]string {
	var rows []Row
	for _, g := range r.Traffic {
		for _, row := range g.Slowdown {
			rows = append(rows, append(Row{{Column: "traffic", Value: g.Name}}, Cells(row)...))
		}
	}
	return Table(rows)
}
