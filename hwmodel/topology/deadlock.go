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

// Deadlock returns a cycle of waits that the routes allow in a class of that many
// lanes, or nil. It follows packets from every switch, since a NACK may begin at
// any, by the preferred ports or by all choices, sideways ones included. It does not follow detours.
func (n *Network) Deadlock(lanes int, choosing bool) Cycle {
	buffers := len(n.Switches) * n.Ports * lanes
	d := &dependencies{
		Network:  n,
		lanes:    lanes,
		choosing: choosing,
		wanted:   make([]uint64, buffers),
		seenIn:   make([]int, buffers),
	}
	for outputs := range n.routesToNodes(choosing) {
		d.follow(outputs)
	}
	return FindCycle(d.reached, func(b Buffer) []Buffer {
		steps := n.Switches[b.Switch].Registers.Steps[b.Input]
		return d.appendNext(nil, b, d.wanted[d.index(b)], steps)
	})
}

// dependencies is the channel dependency graph of one class: which buffers may wait for which.
type dependencies struct {
	*Network
	lanes    int
	choosing bool
	wanted   []uint64 // by buffer, the outputs that its packets may take
	reached  []Buffer // those that any packet may enter
	round    int      // counts the calls of follow
	seenIn   []int    // by buffer, the last round that reached it, or 0
	pending  []Buffer // reached in this round, and yet to be followed
}

func (d *dependencies) index(b Buffer) int { return (b.Switch*d.Ports+b.Input)*d.lanes + b.Lane }

// appendNext lists the buffers that follow one by these outputs. Steps are those at which packets move up a lane.
func (d *dependencies) appendNext(list []Buffer, b Buffer, outputs, steps uint64) []Buffer {
	for out := range portsOf(outputs) {
		peer := d.Switches[b.Switch].Peers[out]
		if !peer.IsSwitch() {
			continue
		}
		lane := b.Lane
		if hwmodel.Set(steps).Has(out) {
			lane = min(lane+1, d.lanes-1)
		}
		list = append(list, Buffer{peer.Index, peer.Port, lane})
	}
	return list
}

// follow adds the routes to one node, given each switch's outputs towards it.
func (d *dependencies) follow(outputs []uint64) {
	d.round++
	for at := range d.Switches {
		s, start := &d.Switches[at], Buffer{Switch: at}
		d.pending = d.appendNext(d.pending, start, outputs[at], 0) // a NACK, which takes no step here
		if s.Peers[0].IsNode {                                     // a node's packet, which may
			steps := s.Registers.Steps[0]
			d.pending = d.appendNext(d.pending, start, outputs[at]&steps, steps)
		}
	}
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
		registers, ports := &d.Switches[b.Switch].Registers, outputs[b.Switch]
		if d.choosing && registers.Sideways != nil && hwmodel.Set(ports).Len() == 1 {
			ports |= registers.Sideways[b.Input]
		}
		d.wanted[i] |= ports
		d.pending = d.appendNext(d.pending, b, ports, registers.Steps[b.Input])
	}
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
