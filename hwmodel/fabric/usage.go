package fabric

import "hwsim/hwmodel"

// maxCells bounds a record of usage, in links times spans.
const maxCells = 1 << 23

// usage records links and buffers over equal spans of time. A link is known by the
// input that it leads to: those of the switches, and then the nodes.
type usage struct {
	span, end       int64
	spans           int
	switches, ports int
	busy, buffer    []float32 // by input, then span
	flits           []int64   // by input, in the last span that had any; busy is their share
}

// Sample asks, before the run begins, that Links also tell their use in up to that
// many spans from reset. A large fabric gets fewer. It returns the spans' bounds.
func (f *Fabric) Sample(spans int) (bounds []int64) {
	end, most := f.config.End(), int64(max(min(spans, maxCells/len(f.links)), 1))
	u := &usage{span: (end + most - 1) / most, end: end, switches: len(f.switches), ports: f.ports, flits: make([]int64, len(f.links))}
	for cycle := int64(0); cycle < end; cycle += u.span {
		bounds = append(bounds, cycle)
	}
	u.spans = len(bounds)
	u.busy, u.buffer = make([]float32, len(f.links)*u.spans), make([]float32, len(f.switches)*f.ports*u.spans)
	f.usage, f.nextSample = u, u.span-1
	for _, o := range f.outboxes {
		o.usage = u
	}
	return append(bounds, end)
}

func (u *usage) inputOf(l *link) int {
	switches := min(int(l.unit), u.switches)
	return switches*u.ports + int(l.unit) - switches + int(l.port)
}

// carry counts a packet that is on a link from that cycle, in each span that it touches.
func (u *usage) carry(l *link, cycle, flits int64) {
	input := u.inputOf(l)
	for last := min(cycle+flits, u.end); cycle < last; {
		span := cycle / u.span
		first, cell := span*u.span, &u.busy[input*u.spans+int(span)]
		if *cell == 0 {
			u.flits[input] = 0
		}
		until := min(last, first+u.span)
		u.flits[input] += until - cycle
		*cell, cycle = float32(u.flits[input])/float32(min(u.span, u.end-first)), until
	}
}

// sampleBuffers notes them in a span's last cycle.
func (f *Fabric) sampleBuffers() {
	u := f.usage
	for at, s := range f.switches {
		fullest := s.Fullest()
		for in, flits := range fullest[:f.ports] {
			u.buffer[(at*f.ports+in)*u.spans+int(f.now/u.span)] = float32(flits) / float32(s.Buffer)
		}
	}
	if f.nextSample = min(f.now+u.span, u.end-1); f.nextSample == f.now {
		f.nextSample = hwmodel.Never
	}
}

func (f *Fabric) usageOf(l *link) (busy, buffer []float32) {
	u := f.usage
	if u == nil {
		return nil, nil
	}
	first := u.inputOf(l) * u.spans
	if l.tile >= firstSwitchTile {
		buffer = u.buffer[first:][:u.spans:u.spans]
	}
	return u.busy[first:][:u.spans:u.spans], buffer
}
