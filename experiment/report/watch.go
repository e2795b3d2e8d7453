package report

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

// shownQueues is how many ports' queues are drawn, unless a switch is watched.
const shownQueues = 4

// watchedQueues returns the links from the switches that are watched, or else those with the longest queues.
func watchedQueues(u *experiment.Usage) []experiment.LinkUsage {
	links := slices.DeleteFunc(slices.Clone(u.Links), func(l experiment.LinkUsage) bool {
		return l.Queue == nil || u.Watched != nil && !slices.Contains(u.Watched, l.From)
	})
	slices.SortStableFunc(links, func(a, b experiment.LinkUsage) int { return cmp.Compare(sum(b.Queue), sum(a.Queue)) })
	if u.Watched == nil {
		links = links[:min(len(links), shownQueues)]
	}
	return links
}

// watchPanels draws ports' queues, and flows' rates or windows, over time.
func watchPanels(u *experiment.Usage) []figure.Panel {
	time := figure.Axis{Label: "Time (cycles)", Max: float64(u.Cycles[len(u.Cycles)-1])}
	queues := figure.Lines{X: time, Y: figure.Axis{Label: "Queue (flits)"}}
	for _, l := range watchedQueues(u) {
		line := figure.Series{Name: l.From + " to " + l.To, NoMarkers: true}
		for span, flits := range l.Queue {
			line.Points = append(line.Points, figure.Point{X: float64(u.Cycles[span+1]), Y: float64(flits)})
		}
		queues.Series = append(queues.Series, line)
	}

	limits := figure.Lines{X: time, Y: figure.Axis{Label: "Window (flits)"}}
	for _, flow := range u.Flows[:min(len(u.Flows), MostLines)] {
		if len(flow.Cycles) < len(u.Flows[0].Cycles)/10 { // a line through so few samples would mislead
			break
		}
		line := figure.Series{Name: flow.Source + " to " + flow.Destination}
		for i, limit := range flow.Limits {
			line.Points = append(line.Points, figure.Point{X: float64(flow.Cycles[i]), Y: limit.Rate + limit.Window})
		}
		limits.Series = append(limits.Series, line)
		if flow.Limits[0].Rate > 0 {
			limits.Y.Label = "Rate (share of the link)"
		}
	}
	return slices.Concat(
		Split("queue-series", "The flits that wait for an output, at all inputs.", queues),
		Split("flow-series", "What the protocol allows the watched flows that had a message most often.", limits),
	)
}

func queueTable(u *experiment.Usage) [][]string {
	table := [][]string{{"from", "port", "to", "cycle", "flits"}}
	for _, l := range watchedQueues(u) {
		for span, flits := range l.Queue {
			cycle := fmt.Sprint(u.Cycles[span+1])
			table = append(table, []string{l.From, fmt.Sprint(l.Port), l.To, cycle, fmt.Sprint(int(flits))})
		}
	}
	return table
}

func flowTable(u *experiment.Usage) [][]string {
	table := [][]string{{"traffic", "source", "queue_pair", "destination", "cycle", "rate", "window"}}
	cell := func(value float64) string {
		if value == 0 {
			return ""
		}
		return fmt.Sprintf("%.6g", value)
	}
	for _, f := range u.Flows {
		for i, limit := range f.Limits {
			row := []string{f.Traffic, f.Source, fmt.Sprint(f.Pair), f.Destination, fmt.Sprint(f.Cycles[i])}
			table = append(table, append(row, cell(limit.Rate), cell(limit.Window)))
		}
	}
	return table
}
