package hwmodel

import "math/bits"

// Lanes says how a link's lanes are grouped into classes. A class is a run of
// lanes; lane 0's is served first, and carries the NACKs that a switch makes.
type Lanes struct {
	Count       int
	ClassStarts uint16 // bit l: lane l begins a class; bit 0 is always set
	Control     int    // the lanes before this one carry replies and reservations
	Speculative bool   // the last class drops packets that outwait their budget
}

// Classes returns the number of classes.
func (l *Lanes) Classes() int { return bits.OnesCount16(l.ClassStarts) }

// ClassOf returns a lane's class.
func (l *Lanes) ClassOf(lane int) int {
	startsUpToLane := l.ClassStarts << ((MaxLanes - 1 - lane) & (MaxLanes - 1))
	return bits.OnesCount16(startsUpToLane) - 1
}

// Span returns a class's first lane and its number of lanes.
func (l *Lanes) Span(class int) (first, count int) {
	bounds := Set(l.ClassStarts) | Only(l.Count)
	for range class {
		bounds = bounds.Rest()
	}
	first = bounds.First()
	return first, bounds.Rest().First() - first
}

// carriesData tells whether a lane is for data. Control lanes are never marked, and add nothing to a Load.
func (l *Lanes) carriesData(lane int) bool { return lane >= l.Control }

// Lossless returns the number of lanes that never drop. They come first.
func (l *Lanes) Lossless() int {
	if l.Speculative {
		return bits.Len16(l.ClassStarts) - 1
	}
	return l.Count
}

// Step returns the lane above in the same class, or the same lane at the top.
func (l *Lanes) Step(lane int) int {
	if lane+1 < l.Count && !Set(l.ClassStarts).Has(lane+1) {
		return lane + 1
	}
	return lane
}

// Fall returns the first lane of the same class.
func (l *Lanes) Fall(lane int) int {
	first, _ := l.Span(l.ClassOf(lane))
	return first
}
