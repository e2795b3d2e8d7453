package property

import "hwsim/hwmodel"

// waits times the requests that stay up. Its clock counts the cycles in which a grant is taken.
type waits struct {
	*Arbiter
	clock   int64
	waiting pairs
	since   [][hwmodel.MaxPorts]int64 // for each pair that waits
	due     int64                     // no wait is too long until the clock passes this
	longest int64                     // of those that have ended in a grant
}

func newWaits(a *Arbiter) waits {
	return waits{Arbiter: a, waiting: make(pairs, a.Inputs), since: make([][hwmodel.MaxPorts]int64, a.Inputs)}
}

func (w *waits) forget() { clear(w.waiting) }

func (w *waits) add(d *decision) *breach {
	// No matcher is held to a bound while requests are withdrawn: iSLIP, for one, has none then.
	if w.IsMatcher() && !d.steady && !d.staying {
		w.forget()
	}
	for input, asked := range d.request {
		for output := range (asked &^ w.waiting[input]).All() {
			w.since[input][output] = w.clock
		}
		served := asked & d.grant[input]
		if d.refused {
			served = 0
		}
		for output := range served.All() {
			w.longest = max(w.longest, w.clock-w.since[input][output])
		}
		w.waiting[input] = asked &^ served
	}
	if d.taken && d.grant.any() {
		w.clock++
	}
	if w.clock <= w.due {
		return nil
	}
	return w.findOverdue()
}

func (w *waits) findOverdue() *breach {
	patience := w.LongestWait()
	w.due = w.clock + patience
	for input, waiting := range w.waiting {
		for output := range waiting.All() {
			w.due = min(w.due, w.since[input][output]+patience)
			if w.clock > w.due {
				const text = "%s stays up, and others are served in its place in more than %d cycles"
				w.forget()
				return w.broken(Starvation, text, w.name(input, output), patience)
			}
		}
	}
	return nil
}
