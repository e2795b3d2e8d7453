package sweep

import (
	"slices"
	"testing"

	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/scenario"
)

func TestOneSaturatedSeedLeavesNoLatency(t *testing.T) {
	row := func(g experiment.GroupResult) report.Row {
		return report.RowOf(&experiment.Result{Traffic: []experiment.GroupResult{g}}, 0)
	}
	s := newSummary(newGrid(nil), 0, 0, "main", []report.Row{
		row(experiment.GroupResult{Accepted: 0.5, Latency: &experiment.Latency{Mean: 40}}),
		row(experiment.GroupResult{Accepted: 0.25, Saturated: true}),
	})
	withoutLatency := s.brief("latency_mean") == "saturated" && s.row().Get("latency_mean") == nil
	if !withoutLatency || s.Figures["accepted"].Mean != 0.375 {
		t.Errorf("got %+v", s)
	}
}

func TestLoadGoesAlongX(t *testing.T) {
	varied := []string{"switch.queues=fifo,voq", "traffic.a.load=0.1,0.2", "switch.ports=2,4", "cycles=9"}
	axes, err := scenario.ParseAxes(varied)
	if err != nil {
		t.Fatal(err)
	}
	g := newGrid(axes)
	var curves []int
	for point := range g.points {
		curves = append(curves, g.curve(point))
	}
	_, at := g.xAxis()
	want := []int{0, 1, 0, 1, 2, 3, 2, 3}
	if at(6) != 0.2 || g.label(6, false) != "queues = voq, ports = 2" || !slices.Equal(curves, want) {
		t.Errorf("point 6 is %q at %v, and the curves are %v", g.label(6, false), at(6), curves)
	}
}
