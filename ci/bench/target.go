package main

import (
	"fmt"
	"slices"
)

// target is a bound that measurements should keep.
type target struct {
	what   string
	side   string // atLeast or atMost
	bound  float64
	format func(float64) string
	values []float64
}

const atLeast, atMost = "at least", "at most"

func newTarget(what, side string, bound float64, format func(float64) string) *target {
	return &target{what: what, side: side, bound: bound, format: format}
}

func (t *target) String() string { return t.side + " " + t.format(t.bound) }

func (t *target) misses(value float64) bool {
	return !(t.side == atLeast && value >= t.bound || t.side == atMost && value <= t.bound)
}

// judge notes a measurement, and returns it with its verdict.
func (b *bench) judge(t *target, value float64) string {
	t.values = append(t.values, value)
	if len(t.values) == 1 {
		b.judged = append(b.judged, t)
	}
	if t.misses(value) {
		return t.format(value) + ", **missed**"
	}
	return t.format(value) + ", met"
}

// summary lists every target that was measured.
func (b *bench) summary() {
	if len(b.judged) > 0 {
		header("What", "Target", "Measured", "")
	}
	for _, t := range b.judged {
		missed := len(slices.DeleteFunc(slices.Clone(t.values), func(value float64) bool { return !t.misses(value) }))
		measured, verdict := t.format(slices.Min(t.values)), "met"
		if missed > 0 {
			verdict = "**missed**"
		}
		if len(t.values) > 1 {
			measured += " to " + t.format(slices.Max(t.values))
			if missed > 0 {
				verdict += fmt.Sprintf(" in %d of %d cases", missed, len(t.values))
			}
		}
		row(t.what, t.String(), measured, verdict)
	}
}
