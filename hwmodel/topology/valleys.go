package topology

import "slices"

// valleys counts the turns from down to up on a tree's shortest paths, which are where its packets step. A lane for
// each is enough. Few paths have any, so this is far quicker than following them all, but may give a lane too many.
type valleys struct {
	*graph
	down []uint64 // by switch, its ports
	most []int    // by switch, on its paths to the leaf at hand
}

// lanesByValleys returns those that control packets and data need in a tree that is ranked by level.
func (g *graph) lanesByValleys() (control, data int) {
	v := valleys{graph: g, down: make([]uint64, len(g.Switches)), most: make([]int, len(g.Switches))}
	for link, peer := range g.peers {
		if at := link / g.Ports; peer != noSwitch && g.level[peer] < g.level[at] {
			v.down[at] |= 1 << (link % g.Ports)
		}
	}
	var fromAny, toWaypoint, toNode int
	for i := range g.leaves {
		l := &g.leaves[i]
		v.count(l)
		fromNodes, fromWaypoints := v.mostFromLeaves()
		if g.isWaypoint(l.at) && g.nodes[l.at] != nil {
			toWaypoint = max(toWaypoint, fromNodes+1) // the waypoint is a valley itself
		} else if g.isWaypoint(l.at) {
			toWaypoint = max(toWaypoint, fromNodes)
		}
		if g.nodes[l.at] != nil {
			fromAny = max(fromAny, slices.Max(v.most))
			toNode = max(toNode, fromNodes, fromWaypoints)
		}
	}
	return 1 + fromAny, 1 + toWaypoint + toNode
}

// count goes outward from a leaf. Only a switch whose paths have a valley tells those that send to it.
func (v *valleys) count(l *leaf) {
	clear(v.most)
	for _, at := range l.others {
		for port := range portsOf(l.nearer[at] & v.down[at]) {
			if next := v.peer(int(at), port); l.nearer[next]&^v.down[next] != 0 {
				v.most[at] = max(v.most[at], v.most[next]+1)
			}
		}
		if v.most[at] == 0 {
			continue
		}
		for _, peer := range v.Switches[at].Peers {
			if peer.IsSwitch() && l.nearer[peer.Index]>>peer.Port&1 != 0 {
				v.most[peer.Index] = max(v.most[peer.Index], v.most[at])
			}
		}
	}
}

func (v *valleys) mostFromLeaves() (fromNodes, fromWaypoints int) {
	for i := range v.leaves {
		if at := v.leaves[i].at; v.nodes[at] != nil {
			fromNodes = max(fromNodes, v.most[at])
		} else {
			fromWaypoints = max(fromWaypoints, v.most[at])
		}
	}
	return fromNodes, fromWaypoints
}
