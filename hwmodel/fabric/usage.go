package fabric

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
)

// maxCells bounds a record of usage, in links times spans.
const maxCells = 1 << 23

// usage records links and buffers over equal spans of time. A link is known by the
// input that it leads to: those of the switches, and then the nodes.
type usage struct {
	span, end       int64
	spans, shown    int // that there is room for, and that Links gives
	switches, ports int
	flits           []int64   // by input, then span
	buffer          []float32 // likewise
	queue           []float32 // by output of a switch, then span

	watched []int // nodes
	limits  []LimitSample
}

// Sample asks, before the run begins, that Links also tell their use in up to that
// many spans from reset. A large fabric gets fewer.
func (f *Fabric) Sample(spans int) { f.sample(spans, spans) }

// sampleFiner prepares for a run of unknown length. Its spans double as it goes on, and are cut anew at its end.
func (f *Fabric) sampleFiner() {
	const finer = 8
	f.sample(finer*f.usage.shown, f.usage.shown)
}

func (f *Fabric) sample(spans, shown int) {
	end, most := f.config.End(), max(maxCells/len(f.links), 2)
	spans = min(spans, most)
	u := &usage{
		span: (end + int64(spans) - 1) / int64(spans), end: end,
		spans: spans, shown: min(shown, most), switches: len(f.switches), ports: f.ports,
	}
	u.flits = make([]int64, len(f.links)*spans)
	u.buffer = make([]float32, len(f.switches)*f.ports*spans)
	u.queue = make([]float32, len(u.buffer))
	f.usage = u
	f.bookSample(0)
	f.engine.OnSend(u.carry)
}

// SampleBounds returns the bounds of the spans when the run has ended, or nil without Sample.
func (f *Fabric) SampleBounds() (bounds []int64) {
	u := f.usage
	if u == nil {
		return nil
	}
	span := (u.end + int64(u.shown) - 1) / int64(u.shown)
	for cycle := int64(0); cycle < u.end; cycle += span {
		bounds = append(bounds, cycle)
	}
	return append(bounds, u.end)
}

func (u *usage) inputOf(l *engine.Link) int {
	switches := min(int(l.Unit), u.switches)
	return switches*u.ports + int(l.Unit) - switches + int(l.Port)
}

// carry counts a packet that is on a link from that cycle, in each span that it touches.
func (u *usage) carry(l *engine.Link, cycle, flits int64) {
	input := u.inputOf(l)
	for last := min(cycle+flits, u.end); cycle < last; {
		span := cycle / u.span
		until := min(last, (span+1)*u.span)
		u.flits[input*u.spans+int(span)] += until - cycle
		cycle = until
	}
}

// endOf returns the first cycle after the span that holds a cycle.
func (u *usage) endOf(cycle int64) int64 { return min((cycle/u.span+1)*u.span, u.end) }

// makeRoom doubles the spans until they hold what can be counted by the end of the one with that cycle.
func (u *usage) makeRoom(cycle, reach int64) {
	for min(u.endOf(cycle)+reach, u.end) > u.span*int64(u.spans) {
		mergePairs(u.flits, u.spans, func(first, second int64) int64 { return first + second })
		mergePairs(u.buffer, u.spans, func(_, second float32) float32 { return second })
		mergePairs(u.queue, u.spans, func(_, second float32) float32 { return second })
		u.span *= 2
	}
}

// mergePairs packs each row of that many cells into its first half.
func mergePairs[T any](cells []T, width int, merge func(first, second T) T) {
	for ; len(cells) > 0; cells = cells[width:] {
		for i := 0; i < width; i += 2 {
			var second T
			if i+1 < width {
				second = cells[i+1]
			}
			cells[i/2] = merge(cells[i], second)
		}
		clear(cells[(width+1)/2 : width])
	}
}

// bookSample has the buffers noted at the end of the span that holds a cycle.
func (f *Fabric) bookSample(cycle int64) {
	f.nextSample = hwmodel.Never
	if cycle < f.usage.end {
		f.nextSample = f.usage.endOf(cycle) - 1
	}
}

// sampleBuffers notes them in a span's last cycle.
func (f *Fabric) sampleBuffers() {
	u := f.usage
	for at, s := range f.switches {
		fullest, waiting := s.Fullest(), s.Waiting()
		for port := range f.ports {
			cell := (at*f.ports+port)*u.spans + int(f.now/u.span)
			u.buffer[cell] = float32(fullest[port]) / float32(s.Buffer)
			u.queue[cell] = float32(waiting[port])
		}
	}
	f.sampleLimits()
	u.makeRoom(f.now+1, f.reach())
	f.bookSample(f.now + 1)
}

// addUsage gives the use of a link its values for each span.
func (f *Fabric) addUsage(use *LinkUse, number int) {
	u, l := f.usage, &f.links[number]
	if u == nil {
		return
	}
	fromModel := !use.From.IsNode && f.socketOf(int32(use.From.Index)) == nil
	first, bounds := u.inputOf(l)*u.spans, f.SampleBounds()
	for i, until := range bounds[1:] {
		use.Busy = append(use.Busy, u.busy(u.flits[first:], bounds[i], until))
		latest := max(until/u.span-1, 0) // of the samples
		if until == u.end {
			latest = (until - 1) / u.span
		}
		if l.ToModel() {
			use.Buffer = append(use.Buffer, u.buffer[first+int(latest)])
		}
		if fromModel {
			use.Queue = append(use.Queue, u.queue[number*u.spans+int(latest)])
		}
	}
}

// busy returns the share of some cycles in which a link had a flit. It takes a span's flits to be evenly spread.
func (u *usage) busy(flits []int64, from, until int64) float32 {
	var sum float64
	for cycle := from; cycle < until; cycle = u.endOf(cycle) {
		span := cycle / u.span
		share := float64(min(u.endOf(cycle), until)-cycle) / float64(u.endOf(cycle)-span*u.span)
		sum += float64(share * float64(flits[span])) // never fused, so the same everywhere
	}
	return min(float32(sum)/float32(until-from), 1)
}
