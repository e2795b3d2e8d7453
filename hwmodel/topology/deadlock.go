package topology

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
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
		} else if place[b] == cleared {
			return nil
		}
		path = append(path, b)
		place[b] = len(path)
		for _, next := range waits(b) {
			if cycle := visit(next); cycle != nil {
				return cycle
			}
		}
		path, place[b] = path[:len(path)-1], cleared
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
	index := func(b Buffer) int { return (b.Switch*n.Ports+b.Input)*lanes + b.Lane }
	// after lists the buffers that follow one by these outputs.
	after := func(list []Buffer, b Buffer, outputs, steps uint64) []Buffer {
		for ; outputs != 0; outputs &= outputs - 1 {
			out := bits.TrailingZeros64(outputs)
			if peer := n.Switches[b.Switch].Peers[out]; peer.IsSwitch() {
				list = append(list, Buffer{peer.Index, peer.Port, min(b.Lane+int(steps>>out&1), lanes-1)})
			}
		}
		return list
	}
	wanted, seenFor := make([]uint64, len(n.Switches)*n.Ports*lanes), make([]int, len(n.Switches)*n.Ports*lanes)
	var starts, pending []Buffer
	outputs := make([]uint64, len(n.Switches))
	for number := range n.routesToNodes(outputs, choosing) {
		for at := range n.Switches {
			s := &n.Switches[at]
			pending = after(pending, Buffer{Switch: at}, outputs[at], 0)
			if s.Peers[0].IsNode {
				pending = after(pending, Buffer{Switch: at}, outputs[at]&s.Registers.Steps[0], s.Registers.Steps[0])
			}
		}
		for len(pending) > 0 {
			b := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; seenFor[index(b)] > number {
				continue
			} else if seenFor[index(b)] == 0 {
				starts = append(starts, b)
			}
			seenFor[index(b)] = number + 1
			r, ports := &n.Switches[b.Switch].Registers, outputs[b.Switch]
			if choosing && r.Sideways != nil && bits.OnesCount64(ports) == 1 {
				ports |= r.Sideways[b.Input]
			}
			wanted[index(b)] |= ports
			pending = after(pending, b, ports, r.Steps[b.Input])
		}
	}
	return FindCycle(starts, func(b Buffer) []Buffer {
		return after(nil, b, wanted[index(b)], n.Switches[b.Switch].Registers.Steps[b.Input])
	})
}

// routesToNodes fills in every switch's outputs towards one node after another, and yields a number
// that rises. It leaves out a node whose routes are those of the one before, up to their switch.
func (n *Network) routesToNodes(outputs []uint64, choosing bool) iter.Seq[int] {
	tables := n.routeCursors()
	return func(yield func(int) bool) {
		before := noSwitch // that of the node before
		for number, node := range n.nodesByAddress() {
			home := n.Nodes[node].Peer.Index
			differs := home != before
			for at := range tables {
				ports := tables[at].outputs(n.Nodes[node].Address, choosing)
				differs = differs || ports != outputs[at] && at != home
				outputs[at] = ports
			}
			if differs && !yield(number) {
				return
			}
			before = home
		}
	}
}
