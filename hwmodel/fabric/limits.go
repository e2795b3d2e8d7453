package fabric

import "hwsim/hwmodel"

// Flow is the messages of one queue pair for one destination.
type Flow struct{ Group, Source, Pair, Destination int }

// LimitSample is a flow's rate or window at the end of a cycle.
type LimitSample struct {
	Flow
	Cycle int64
	hwmodel.Limit
}

// WatchLimits asks, after Sample, that the flows of these nodes be noted whenever the buffers are.
func (f *Fabric) WatchLimits(nodes []int) { f.usage.watched = nodes }

// LimitSamples returns what was noted, in order of time. A flow is noted only while it has a message to send.
func (f *Fabric) LimitSamples() []LimitSample { return f.usage.limits }

func (f *Fabric) sampleLimits() {
	for _, node := range f.usage.watched {
		for s, limit := range f.nodes[node].nic.Limits() {
			flow := Flow{int(s.Group), node, int(s.Pair), int(f.nodeOf[s.Destination])}
			f.usage.limits = append(f.usage.limits, LimitSample{flow, f.now, limit})
		}
	}
}
