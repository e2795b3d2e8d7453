package experiment

import (
	"fmt"
	"io"

	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// LaneResult covers the data that reached its destinations on one lane, in the measured cycles.
type LaneResult struct {
	Lane           int      `json:"lane"`
	Class          int      `json:"class"`
	Accepted       float64  `json:"accepted"`        // flits per cycle, over all nodes
	Gbps           float64  `json:"gbps"`            // the same
	Share          float64  `json:"share"`           // of its class's flits
	NetworkLatency *Latency `json:"network_latency"` // nil if nothing was delivered
}

// newLanes returns those that can carry data, or nil if there is only one.
func newLanes(s *scenario.Scenario, config *fabric.Config, ledger *fabric.Ledger) (results []LaneResult) {
	lanes := &config.Switch.Lanes
	if lanes.Count-lanes.Control < 2 {
		return nil
	}
	ofClass := make([]int64, lanes.Classes())
	for lane, counted := range ledger.Lanes {
		ofClass[lanes.ClassOf(lane)] += counted.Accepted
	}
	for lane := lanes.Control; lane < lanes.Count; lane++ {
		counted, class := &ledger.Lanes[lane], lanes.ClassOf(lane)
		accepted := float64(counted.Accepted) / float64(config.Cycles)
		results = append(results, LaneResult{
			Lane: lane, Class: class, Accepted: accepted, Gbps: Gbps(s, accepted),
			Share:          float64(counted.Accepted) / float64(max(ofClass[class], 1)),
			NetworkLatency: summarize(&counted.NetworkLatency),
		})
	}
	return results
}

func writeLanes(w io.Writer, lanes []LaneResult) {
	if len(lanes) > 0 {
		fmt.Fprintln(w, "\nlane\tclass\tflits per cycle\tGb/s\tshare of class\tnetwork latency: mean\tp99")
	}
	for _, l := range lanes {
		fmt.Fprintf(w, "%d\t%d\t%.4f\t%s\t%.4f\t", l.Lane, l.Class, l.Accepted, Brief(l.Gbps, 4), l.Share)
		if latency := l.NetworkLatency; latency != nil {
			fmt.Fprintf(w, "%.2f\t%d\n", latency.Mean, latency.P99)
		} else {
			fmt.Fprintln(w, "no packets\t")
		}
	}
}
