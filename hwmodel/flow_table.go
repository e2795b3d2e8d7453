package hwmodel

import "slices"

// This file is the twin of rtl/flow_table.sv. A flow is the messages of one queue pair for one destination.

// oneMessagePerFlow is Plain for a protocol that slows some flows and not others.
type oneMessagePerFlow struct{ Plain }

// Admissible lets a queue pair's next message pass those for other destinations.
func (oneMessagePerFlow) Admissible(n *NIC, pairs Set, queues []Work) Set {
	for s := range n.Active() {
		if queues[s.Pair].Destination == s.Destination {
			pairs.Remove(int(s.Pair))
		}
		if pairs == 0 {
			break
		}
	}
	return pairs
}

// flowTable holds a protocol's state for as many flows as the NIC has slots. A flow keeps its entry while a message
// holds it, and after that until its turn comes to be replaced. So a new message always finds one.
type flowTable[State any] struct {
	keys    []flowKey
	entries []flowEntry[State]
	ofSlot  []uint16 // the entry of each slot's message
	turn    int      // the next entry to be replaced, unless it is held
}

type flowEntry[State any] struct {
	state   State
	holders int16 // messages
}

// flowKey names a flow.
type flowKey uint32

func keyOf(s *Slot) flowKey           { return flowKey(s.Destination)*MaxPairs + flowKey(s.Pair) }
func (k flowKey) destination() uint32 { return uint32(k / MaxPairs) }

// hold returns the state of a new message's flow. A flow that has no entry gets one, with a fresh state.
func (t *flowTable[State]) hold(n *NIC, s *Slot, fresh *State) *State {
	entry := slices.Index(t.keys, keyOf(s))
	if entry < 0 {
		entry = t.nextUnheld(n.Slots)
		t.keys[entry] = keyOf(s)
		t.entries[entry].state = *fresh
	}
	for len(t.ofSlot) <= int(s.Number) {
		t.ofSlot = append(t.ofSlot, 0)
	}
	t.ofSlot[s.Number] = uint16(entry)
	t.entries[entry].holders++
	return &t.entries[entry].state
}

// nextUnheld gives the entries their turns. They are made as they are first needed.
func (t *flowTable[State]) nextUnheld(size int) int {
	for {
		entry := t.turn
		t.turn = (entry + 1) % size
		if entry == len(t.entries) {
			t.keys = append(t.keys, 0)
			t.entries = append(t.entries, flowEntry[State]{})
		}
		if t.entries[entry].holders == 0 {
			return entry
		}
	}
}

// of returns the state of the flow that a slot's message holds.
func (t *flowTable[State]) of(s *Slot) *State { return &t.entries[t.ofSlot[s.Number]].state }

// release ends that hold.
func (t *flowTable[State]) release(s *Slot) { t.entries[t.ofSlot[s.Number]].holders-- }
