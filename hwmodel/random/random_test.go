package random

import (
	"math"
	"testing"
)

func TestGeometricHasTheRightMeanAndHead(t *testing.T) {
	const draws = 200000
	for _, success := range []float64{1, 0.9, 0.5, 0.01, 1e-9} {
		g, s := NewGeometric(success), New(1)
		var sum, zeros float64
		for range draws {
			n := g.Draw(&s)
			sum += float64(n)
			if n == 0 {
				zeros++
			}
		}
		mean, wantMean, atZero := sum/draws, 1/success-1, zeros/draws
		if math.Abs(mean-wantMean) > 0.02*wantMean || math.Abs(atZero-success) > 0.005 {
			t.Errorf("chance %g: mean %g and %g at zero, want %g and %g", success, mean, atZero, wantMean, success)
		}
	}
	s := New(1)
	if NewGeometric(0).Draw(&s) < 1<<50 {
		t.Error("an event with no chance came within any run")
	}
}
