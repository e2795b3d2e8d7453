package fabric

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/hwmodel/topology"
)

// checkPeriod is the cycles between searches for a stuck network.
const checkPeriod = 1 << 14

// StuckError reports buffers that will never move again.
type StuckError struct {
	Cycle topology.Cycle
	names []string // of the switches, if a file gives them
}

func (e *StuckError) Error() string {
	return fmt.Sprintf("the network is stuck: each of these buffers is full and waits for the next: %s",
		e.Cycle.Spell(e.names))
}

// Buffers is what the search needs to know of a switch. A Device in a switch's place may tell it too.
type Buffers interface {
	Blocked(lane int) (outputs uint64)
	Stalled(in, lane int) (waits [][2]int, full bool)
}

func (f *Fabric) buffersOf(at int) Buffers {
	if socket := f.socketOf(int32(at)); socket != nil {
		if buffers, ok := socket.device.(Buffers); ok {
			return buffers
		}
	}
	return f.switches[at]
}

// checkStuck looks for full buffers all of whose packets wait for buffers of the
// same kind. That is proof, not a time-out, and it finds a deadlock in one corner
// while the rest of the network still moves.
func (f *Fabric) checkStuck() error {
	var full []topology.Buffer
	waits := map[topology.Buffer][]topology.Buffer{}
	for at := range f.switches {
		for lane := range f.config.Switch.Lanes.Count {
			for blocked := f.buffersOf(at).Blocked(lane); blocked != 0; blocked &= blocked - 1 {
				b, isSwitch := f.bufferAfter(at, bits.TrailingZeros64(blocked), lane)
				if !isSwitch {
					continue
				}
				waits[b] = f.waitsOf(b)
				if waits[b] != nil {
					full = append(full, b)
				}
			}
		}
	}
	for shrinking := true; shrinking; {
		before := len(full)
		full = slices.DeleteFunc(full, func(b topology.Buffer) bool {
			if slices.ContainsFunc(waits[b], func(next topology.Buffer) bool { return waits[next] == nil }) {
				waits[b] = nil
			}
			return waits[b] == nil
		})
		shrinking = len(full) < before
	}
	if cycle := topology.FindCycle(full, func(b topology.Buffer) []topology.Buffer { return waits[b] }); cycle != nil {
		return &StuckError{cycle, f.config.Network.SwitchNames}
	}
	return nil
}

func (f *Fabric) bufferAfter(at, out, lane int) (b topology.Buffer, isSwitch bool) {
	l := &f.links[at*f.ports+out]
	return topology.Buffer{Switch: int(l.Unit), Input: int(l.Port), Lane: lane}, l.Latency != 0 && !f.toNode(l)
}

// waitsOf returns nil unless a buffer is full, and waits for switches only.
func (f *Fabric) waitsOf(b topology.Buffer) (waits []topology.Buffer) {
	wants, full := f.buffersOf(b.Switch).Stalled(b.Input, b.Lane)
	for _, want := range wants {
		next, isSwitch := f.bufferAfter(b.Switch, want[0], want[1])
		if !full || !isSwitch {
			return nil
		}
		waits = append(waits, next)
	}
	return waits
}
