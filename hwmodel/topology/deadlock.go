package topology

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"hwsim/hwmodel"
)

// Buffer names one lane at one input of a switch.
type Buffer struct{ Switch, Input, Lane int }

// Cycle lists buffers of which each waits for the next, and the last for the first.
type Cycle []Buffer

func (c Cycle) String() string { return c.Spell(nil) }

// Spell is String with a network's SwitchNames.
func (c Cycle) Spell(switchNames []string) string {
	var buffers []string
	for _, b := range append(slices.Clip(c), c[0]) {
		name := fmt.Sprint("switch ", b.Switch)
		if switchNames != nil {
			name = strings.Replace(switchNames[b.Switch], ":", " ", 1)
		}
		buffers = append(buffers, fmt.Sprintf("%s input %d lane %d", name, b.Input, b.Lane))
	}
	return strings.Join(buffers, " -> ")
}

// FindCycle returns a cycle in a graph of waits, or nil. It tries the starts in order.
func FindCycle(starts []Buffer, waits func(Buffer) []Buffer) Cycle {
	const cleared = -1
	var path Cycle
	place := map[Buffer]int{} // on the path, from 1
	var visit func(Buffer) Cycle
	visit = func(b Buffer) Cycle {
		if place[b] > 0 {
			return path[place[b]-1:]
		}
		if place[b] == cleared {
			return nil
		}
		path = append(path, b)
		place[b] = len(path)
		for _, next := range waits(b) {
			if cycle := visit(next); cycle != nil {
				return cycle
			}
		}
		path = path[:len(path)-1]
		place[b] = cleared
		return nil
	}
	for _, b := range starts {
		if cycle := visit(b); cycle != nil {
			return cycle
		}
	}
	return nil
}

// Deadlock returns a cycle of waits that the routes allow in a class of that many lanes, or nil. It follows packets
// by the preferred ports or, as data goes, by all choices, sideways ones and detours included. They begin at every
// switch, as a NACK may, unless they are data and the network has NACKsApart.
func (n *Network) Deadlock(lanes int, data bool) Cycle {
	buffers := len(n.Switches) * n.Ports * lanes
	d := &dependencies{
		Network: n,
		lanes:   hwmodel.Lanes{Count: lanes, ClassStarts: 1},
		data:    data,
		wanted:  make([]uint64, buffers),
		seenIn:  make([]int, buffers),
	}
	var waypoints []Buffer
	if data {
		waypoints = d.followDetours()
	}
	for outputs := range n.routesToNodes(data) {
		d.pending = append(d.pending, waypoints...)
		d.follow(outputs)
	}
	return FindCycle(d.reached, func(b Buffer) []Buffer { return d.appendNext(nil, b, d.wanted[d.index(b)]) })
}

// dependencies is the channel dependency graph of one class: which buffers may wait for which.
type dependencies struct {
	*Network
	lanes   hwmodel.Lanes
	data    bool
	wanted  []uint64 // by buffer, the outputs that its packets may take
	reached []Buffer // those that any packet may enter
	round   int      // counts the calls of follow
	seenIn  []int    // by buffer, the last round that reached it, or 0
	pending []Buffer // reached in this round, and yet to be followed
}

func (d *dependencies) index(b Buffer) int { return (b.Switch*d.Ports+b.Input)*d.lanes.Count + b.Lane }

// appendNext lists the buffers that follow one by these outputs.
func (d *dependencies) appendNext(list []Buffer, b Buffer, outputs uint64) []Buffer {
	s := &d.Switches[b.Switch]
	for out := range portsOf(outputs) {
		if peer := s.Peers[out]; peer.IsSwitch() {
			list = append(list, Buffer{peer.Index, peer.Port, s.Registers.LeavesOn(&d.lanes, b.Lane, b.Input, out)})
		}
	}
	return list
}

// begin adds the buffers that packets enter first.
func (d *dependencies) begin(outputs []uint64) {
	nacks := !d.data || !d.NACKsApart
	for at := range d.Switches {
		peers := d.Switches[at].Peers
		if peers[0].IsNode {
			d.pending = d.appendNext(d.pending, Buffer{Switch: at}, outputs[at])
		}
		for out := range portsOf(outputs[at]) {
			if nacks && peers[out].IsSwitch() { // a NACK takes no step where it is made
				d.pending = append(d.pending, Buffer{Switch: peers[out].Index, Input: peers[out].Port})
			}
		}
	}
}

// follow adds the routes to one address, given each switch's outputs towards it.
// It returns the buffers in which they end, at switches that have none.
func (d *dependencies) follow(outputs []uint64) (ends []Buffer) {
	d.round++
	d.begin(outputs)
	for len(d.pending) > 0 {
		last := len(d.pending) - 1
		b := d.pending[last]
		d.pending = d.pending[:last]
		i := d.index(b)
		if d.seenIn[i] == d.round {
			continue
		}
		if d.seenIn[i] == 0 {
			d.reached = append(d.reached, b)
		}
		d.seenIn[i] = d.round
		sideways, ports := d.Switches[b.Switch].Registers.Sideways, outputs[b.Switch]
		if ports == 0 {
			ends = append(ends, b)
		}
		if d.data && sideways != nil && hwmodel.Set(ports).Len() == 1 {
			ports |= sideways[b.Input]
		}
		d.wanted[i] |= ports
		d.pending = d.appendNext(d.pending, b, ports)
	}
	return ends
}

// followDetours adds the routes to the regions, and returns the buffers in which they end.
func (d *dependencies) followDetours() (ends []Buffer) {
	detours, tables := d.Switches[0].Registers.Detours, d.routeCursors()
	outputs := make([]uint64, len(d.Switches))
	for region := range detours.Regions {
		for at := range outputs {
			outputs[at] = 0
			if d.Switches[at].Registers.Detours.Region != region {
				outputs[at] = tables[at].outputs(uint32(region)<<detours.Shift, false)
			}
		}
		ends = append(ends, d.follow(outputs)...)
	}
	return ends
}

// routesToNodes yields, for one node after another, every switch's outputs towards it. It leaves out a node whose
// routes are those of the one before, up to their switch.
func (n *Network) routesToNodes(choosing bool) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		tables := n.routeCursors()
		outputs := make([]uint64, len(n.Switches))
		previousHome := noSwitch
		for _, node := range n.nodesByAddress() {
			home := n.Nodes[node].Peer.Index
			differs := home != previousHome
			for at := range tables {
				ports := tables[at].outputs(n.Nodes[node].Address, choosing)
				if ports != outputs[at] && at != home {
					differs = true
				}
				outputs[at] = ports
			}
			if differs && !yield(outputs) {
				return
			}
			previousHome = home
		}
	}
}
