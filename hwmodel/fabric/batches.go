package fabric

import (
	"slices"

	"hwsim/hwmodel"
)

// Batches is the most parts into which the measured cycles are cut, to tell how their figures vary.
const Batches = 100

// restart empties the accounts of the measured cycles, and sizes the batches for that many.
func (l *Ledger) restart(cycles int64) {
	for i := range l.Groups {
		g := &l.Groups[i]
		clear(g.Accepted)
		g.Measures = Measures{Accepted: g.Accepted}
	}
	clear(l.Lanes)
	l.held = nil
	l.BatchCycles = (cycles + Batches - 1) / Batches
	l.bookBatch()
}

// bookBatch finds the cycle in which the last delivery of the open batch is received.
func (l *Ledger) bookBatch() {
	l.nextBatch = l.warmup + int64(len(l.held)+1)*l.BatchCycles - 1 + hwmodel.ReceiveDelay
}

// endBatch closes the open batch. If there is no room for another that the run needs, pairs are merged.
func (l *Ledger) endBatch() {
	l.closeBatch()
	if len(l.held) == Batches && l.warmup+Batches*l.BatchCycles < l.end {
		l.mergeBatches()
	}
	l.bookBatch()
}

func (l *Ledger) closeBatch() {
	for i := range l.Groups {
		g := &l.Groups[i]
		g.Batches = append(g.Batches, g.batch)
		g.batch = Window{}
	}
	l.held = append(l.held, l.inNetwork())
}

func (l *Ledger) mergeBatches() {
	for i := range l.Groups {
		g := &l.Groups[i]
		for at := range Batches / 2 {
			a, b := g.Batches[2*at], g.Batches[2*at+1]
			g.Batches[at] = Window{a.Accepted + b.Accepted, a.Messages + b.Messages, a.Latency + b.Latency}
		}
		g.Batches = g.Batches[:Batches/2]
	}
	for at := range Batches / 2 {
		l.held[at] = l.held[2*at+1]
	}
	l.held = l.held[:Batches/2]
	l.BatchCycles *= 2
}

// BatchesSoFar returns a group's batches, the open one included, and the data flits in the network when each ended.
func (l *Ledger) BatchesSoFar(group int) (batches []Window, held []int64) {
	g := &l.Groups[group]
	if l.closed {
		return g.Batches, l.held
	}
	return append(slices.Clip(g.Batches), g.batch), append(slices.Clip(l.held), l.inNetwork())
}

func (l *Ledger) inNetwork() int64 { return l.Injected - l.Delivered - l.Dropped }

// close makes the batches and the series cover exactly the measured cycles.
func (l *Ledger) close() {
	l.closed = true
	cycles := l.end - l.warmup
	batches := int((cycles + l.BatchCycles - 1) / l.BatchCycles)
	for len(l.held) < batches {
		l.closeBatch()
	}
	l.held = l.held[:batches]
	for i := range l.Groups {
		g := &l.Groups[i]
		g.Batches = g.Batches[:batches]
		if l.window > 0 {
			g.window((cycles - 1) / l.window)
		}
	}
}

// window returns that one of the series, which grows to hold it.
func (m *Measures) window(index int64) *Window {
	for int64(len(m.Series)) <= index {
		m.Series = append(m.Series, Window{})
	}
	return &m.Series[index]
}
