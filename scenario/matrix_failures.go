package scenario

import (
	"errors"
	"fmt"

	"hwsim/hwmodel/topology"
	"hwsim/internal/must"
)

// failure reads a line that names one of a switch's links up.
func (r *matrixReader) failure(words []string) error {
	if r.Network.Topology != "clos" {
		return errors.New(`a failure needs the topology "clos"; on any other, name the link in network.failed`)
	}
	values, err := keywords(words, []string{"switch_type", "switch_id", "link_id"}, nil)
	if err != nil {
		return err
	}
	if r.uplinks == nil {
		r.uplinks = closUplinks(&r.Network)
	}
	switches := r.uplinks[values["switch_type"]]
	if len(switches) == 0 {
		return errors.New("a failure names a link up, so its switch_type must be TOR or, with three levels, AGG")
	}
	at, err := whole("switch_id", values["switch_id"], 0, int64(len(switches)-1))
	if err != nil {
		return err
	}
	link, err := whole("link_id", values["link_id"], 0, int64(len(switches[at])-1))
	if err != nil {
		return err
	}
	r.failures = append(r.failures, switches[at][link])
	return nil
}

// closUplinks lists the links up of a whole Clos by switch, under htsim's names for the levels.
func closUplinks(n *Network) map[string][][]topology.Link {
	clos := must.Get(topology.Clos(n.Radix, n.Levels, n.Oversubscription, topology.Options{LinkLatency: 1}))
	var bySwitch [][]topology.Link
	for _, link := range clos.Links() {
		if link[0] == len(bySwitch) {
			bySwitch = append(bySwitch, nil)
		}
		bySwitch[link[0]] = append(bySwitch[link[0]], link)
	}
	leaves := clos.Nodes[len(clos.Nodes)-1].Peer.Index + 1
	return map[string][][]topology.Link{"tor": bySwitch[:leaves], "agg": bySwitch[leaves:]}
}

// takeOutFailures routes the network anew without them, for all groups.
func (r *matrixReader) takeOutFailures() error {
	if r.failures == nil {
		return nil
	}
	r.failedByFiles = append(r.failedByFiles, r.failures...)
	if bad := r.routeAgain(r.topologyOptions()); bad != nil {
		return fmt.Errorf("%s: with its failures, %w", r.File, bad.Err)
	}
	var names []string
	for _, link := range r.failures {
		names = append(names, r.linkName(link))
	}
	r.notef("%s: its failures take out %s", r.File, few(names))
	return nil
}
