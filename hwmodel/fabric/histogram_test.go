package fabric

import (
	"math"
	"slices"
	"testing"

	"hwsim/hwmodel/random"
)

func TestHistogramAgreesWithSorting(t *testing.T) {
	for _, c := range []struct{ low, span int }{{1, 1}, {5, 100}, {4000, 200}, {10, 1e7}, {1e9, 1e9}} {
		var h Histogram
		var values []int64
		var sum float64
		for draws := random.New(1); len(values) < 1000; {
			value := int64(c.low + draws.Below(c.span))
			h.Add(value)
			values = append(values, value)
			sum += float64(value)
		}
		slices.Sort(values)
		if h.Percentile(0) != values[0] || h.Percentile(100) != values[999] || h.Mean() != sum/1000 {
			t.Errorf("%v: min %d, max %d, mean %f; want %d, %d, %f",
				c, h.Percentile(0), h.Percentile(100), h.Mean(), values[0], values[999], sum/1000)
		}
		for _, percent := range []int64{50, 99} {
			got, want := h.Percentile(percent), values[10*percent-1]
			tolerance := want / 2048 * min(want/4096, 1)
			if math.Abs(float64(got-want)) > float64(tolerance) {
				t.Errorf("%v: p%d is %d, want %d", c, percent, got, want)
			}
		}
	}
}
