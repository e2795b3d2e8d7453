package nic

import (
	"slices"

	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// hostWrite is a flit for host memory.
type hostWrite struct {
	link.Payload
	data     []uint64
	lane     uint8 // that it came on
	complete bool  // it completes its message
}

// writeBuffer is the twin of rtl/nic_write_buffer.sv. Each flit that waits for host memory keeps a credit of its lane.
type writeBuffer struct {
	writes  queue[hostWrite]
	waiting [hwmodel.MaxLanes]int // flits of those
	kept    [hwmodel.MaxLanes]int // credits that the core has freed, and that have not left
	freed   []link.Credit         // by the core, in this cycle
}

// take is host memory's taking the oldest write.
func (b *writeBuffer) take() { b.waiting[b.writes.pop().lane]-- }

// add queues a write of the core's.
func (b *writeBuffer) add(w hostWrite) {
	w.data = slices.Clone(w.data)
	b.writes.push(w)
	b.waiting[w.lane]++
}

// exchange ends a cycle. It takes the credits that the core frees in the next, and returns those that leave in it.
func (b *writeBuffer) exchange(freed []link.Credit) (leaving []link.Credit) {
	for _, c := range b.freed {
		b.kept[c.Lane] += int(c.Flits)
	}
	b.freed, leaving = freed, b.freed[:0]
	for lane, kept := range b.kept {
		if spare := kept - b.waiting[lane]; spare > 0 {
			leaving = append(leaving, link.Credit{Lane: uint8(lane), Flits: uint16(spare)})
			b.kept[lane] -= spare
		}
	}
	return leaving
}
