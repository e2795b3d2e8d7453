package nic

import (
	"fmt"
	"slices"

	"hwsim/cosim/unit/link"
	"hwsim/hwmodel/random"
)

// memory plays a host memory that answers late and pushes back, as far as a NIC's buffers allow that.
// It keeps one behaviour for a spell, and holds the NIC to its side of the bargain.
type memory struct {
	*nicPins
	draws random.Stream
	now   int64
	reads queue[pendingRead]

	ready   bool         // it takes a write in this cycle
	refused bool         // it did not take the last cycle's,
	offered flitInMemory // which was this

	// In this spell:
	spellEnds       int64
	latency, jitter int // cycles
	readiness       int // eighths of the cycles
}

type pendingRead struct {
	payload link.Payload
	slot    int
	due     int64
}

// flitInMemory is what the write pins say, but for the data.
type flitInMemory struct {
	link.Payload
	completes bool
}

// memoryStream numbers its random stream.
const memoryStream = 1<<32 + 0x100

func newMemory(p *nicPins, seed uint64, node int) *memory {
	return &memory{nicPins: p, draws: random.New(seed, memoryStream, uint64(node))}
}

// beginCycle decides whether it is ready, and returns the answer to the oldest read if that is due.
func (m *memory) beginCycle() (answer link.Payload, answers bool) {
	m.now++
	if m.now >= m.spellEnds {
		m.beginSpell()
	}
	m.ready = m.draws.Below(8) < m.readiness
	if len(m.reads) == 0 || m.reads[0].due > m.now {
		return answer, false
	}
	return m.reads.pop().payload, true
}

// beginSpell draws how slow it is. Some spells are long enough to fill either buffer.
func (m *memory) beginSpell() {
	longest := min(4*max(m.Buffer, m.readFlits), link.Patience/2)
	m.spellEnds = m.now + 1 + int64(m.draws.Below(longest)>>m.draws.Below(3))
	m.latency = m.draws.Below(2*m.readFlits+1) >> m.draws.Below(5)
	m.jitter = m.draws.Below(m.readFlits+1) >> m.draws.Below(8)
	m.readiness = min(max(m.draws.Below(16)-2, 0), 8)
}

// takeRead takes a read of a slot's flit.
func (m *memory) takeRead(slot int, payload link.Payload) error {
	if len(m.reads) >= max(m.readFlits, 1) {
		return fmt.Errorf("the NIC reads with %d reads unanswered, and has no room for more", len(m.reads))
	}
	due := m.now + 1 + int64(m.latency+m.draws.Below(m.jitter+1))
	m.reads.push(pendingRead{payload, slot, due})
	return nil
}

// isReading tells whether a slot's memory is still in use. That of a prompt read is not.
func (m *memory) isReading(slot int) bool {
	return m.readFlits > 0 && slices.ContainsFunc(m.reads, func(r pendingRead) bool { return r.slot == slot })
}

// takeWrite tells whether it takes this cycle's write, if there is one. One that it refuses must stay.
func (m *memory) takeWrite(valid bool, flit flitInMemory) (taken bool, err error) {
	if m.refused && (!valid || flit != m.offered) {
		return false, fmt.Errorf("the NIC withdraws a write that memory has not taken: %+v", m.offered.Payload)
	}
	m.refused = valid && !m.ready && m.hasWriteBuffer
	m.offered = flit
	return valid && !m.refused, nil
}
