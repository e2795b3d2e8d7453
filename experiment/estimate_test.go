package experiment

import (
	"math"
	"testing"
)

func TestEstimateFollowsStudent(t *testing.T) {
	// With two degrees of freedom, t has the closed form p * sqrt(2 / (1 - p*p)).
	want := 0.95 * math.Sqrt(2/(1-0.95*0.95)) * 2 / math.Sqrt(3)
	if got := EstimateOf([]float64{8, 10, 12}); got.Mean != 10 || math.Abs(got.Margin-want) > 1e-9 {
		t.Errorf("got %v, want a margin of %v", got, want)
	}
	if got := EstimateOf([]float64{8}); got != (Estimate{Mean: 8}) {
		t.Errorf("got %v", got)
	}
}
