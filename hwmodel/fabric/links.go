package fabric

import (
	"hwsim/hwmodel/fabric/internal/engine"
	"hwsim/hwmodel/topology"
)

// LinkUse is the traffic on one direction of a link.
type LinkUse struct {
	From, To topology.Peer
	Flits    int64 // of all kinds, in the measured cycles

	// With Sample, for each span: the share of its cycles with a flit, and the share of
	// To's buffer that the fullest lane holds at its end. Only the model's switches have the latter.
	Busy, Buffer []float32
	Queue        []float32 // likewise, the flits that wait for it in From
}

// Links lists every link: those from switches, and then those from nodes.
func (f *Fabric) Links() (links []LinkUse) {
	for i := range f.links {
		if l := &f.links[i]; l.Latency != 0 {
			use := f.Link(i)
			f.addUsage(&use, i)
			links = append(links, use)
		}
	}
	return links
}

// Link returns the ends and the flits of one that an Observation or a Step names.
func (f *Fabric) Link(number int) LinkUse {
	net, flits := f.config.Network, f.links[number].Flits
	if node := number - f.engine.Uplink(0); node >= 0 {
		return LinkUse{From: topology.Peer{Index: node, IsNode: true}, To: net.Nodes[node].Peer, Flits: flits}
	}
	from := topology.Peer{Index: number / f.ports, Port: number % f.ports}
	return LinkUse{From: from, To: net.Switches[from.Index].Peers[from.Port], Flits: flits}
}

func (f *Fabric) toNode(l *engine.Link) bool { return int(l.Unit) >= len(f.switches) }

// downlink returns the number of the link to a node.
func (f *Fabric) downlink(node int) int {
	last := f.config.Network.Nodes[node].Peer
	return last.Index*f.ports + last.Port
}
