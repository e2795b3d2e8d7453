package experiment

import (
	"fmt"
	"io"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
)

// Phase covers one that has ended. Times are cycles, and a link carries a flit in each.
type Phase struct {
	Start      int64    `json:"start"`
	Completion int64    `json:"completion"` // from its start to the delivery of its last flit
	Flows      int      `json:"flows"`
	Flits      int64    `json:"flits"`
	Bound      int64    `json:"bound"`            // for any routing
	WorstFlits *int64   `json:"worst_link_flits"` // the bound for the routes taken; nil if flows have no fixed paths
	WorstFlows *int     `json:"worst_link_flows"`
	SetUp      *int64   `json:"set_up,omitempty"` // with rates
	RateError  *float64 `json:"rate_error,omitempty"`
}

func newPhases(config *fabric.Config, ended []host.Phase) (phases []Phase) {
	for _, e := range ended {
		p := Phase{Start: e.Start, Completion: e.End - e.Start, Flows: e.Flows, Flits: e.Flits, Bound: e.Bound}
		if config.FixedPaths() {
			p.WorstFlits, p.WorstFlows = &e.Worst.Flits, &e.Worst.Flows
		}
		if config.Rates {
			p.SetUp, p.RateError = &e.SetUp, &e.RateError
		}
		phases = append(phases, p)
	}
	return phases
}

// writePhases lists the first few.
func writePhases(w io.Writer, phases []Phase) {
	const few = 20
	if len(phases) > 0 {
		fmt.Fprintln(w, "\nphase\tstart\tflows\tcompletion\tbound\tworst link: flits\tflows")
	}
	for i, p := range phases[:min(len(phases), few)] {
		fmt.Fprintf(w, "%d\t%d\t%d\t%d\t%d\t", i, p.Start, p.Flows, p.Completion, p.Bound)
		if p.WorstFlits == nil {
			fmt.Fprintln(w, "-\t-")
		} else {
			fmt.Fprintf(w, "%d\t%d\n", *p.WorstFlits, *p.WorstFlows)
		}
	}
	if len(phases) > few {
		fmt.Fprintf(w, "--json lists all %d.\n", len(phases))
	}
}
