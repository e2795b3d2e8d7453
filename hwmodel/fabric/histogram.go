package fabric

import "math/bits"

// exactBits sets a histogram's precision: values below 2^exactBits are kept
// exactly, and larger ones to one part in 2^(exactBits-1).
const exactBits = 12

// Histogram counts latencies in bounded memory. Its zero value is empty.
type Histogram struct {
	counts []int64
	// What the buckets lose of the values that they do not keep exactly.
	remainders float64
	min, max   int64
}

// Add counts a value that is not negative.
func (h *Histogram) Add(value int64) {
	if value < int64(min(len(h.counts), 1<<exactBits)) {
		h.counts[value]++
	} else {
		h.addRare(value)
	}
}

func (h *Histogram) addRare(value int64) {
	shift := max(bits.Len64(uint64(value))-exactBits, 0)
	bucket := shift<<(exactBits-1) + int(value>>shift)
	if bucket >= len(h.counts) {
		h.counts = append(h.counts, make([]int64, bucket+1-len(h.counts))...)
	}
	h.counts[bucket]++
	h.remainders += float64(value - floor(bucket))
	h.max = max(h.max, value)
	if h.min == 0 || value < h.min {
		h.min = value
	}
}

// Merge counts all of another's values.
func (h *Histogram) Merge(other *Histogram) {
	h.counts = append(h.counts, make([]int64, max(len(other.counts)-len(h.counts), 0))...)
	for bucket, n := range other.counts {
		h.counts[bucket] += n
	}
	h.remainders += other.remainders
	h.max = max(h.max, other.max)
	if h.min == 0 || other.min != 0 && other.min < h.min {
		h.min = other.min
	}
}

// floor returns a bucket's lowest value.
func floor(bucket int) int64 {
	shift := max(bucket>>(exactBits-1)-1, 0)
	return int64(bucket-shift<<(exactBits-1)) << shift
}

// Bin counts the values from Latency up to what the histogram can tell from it.
type Bin struct{ Latency, Count int64 }

// Bins returns those that are not empty, in ascending order.
func (h *Histogram) Bins() (bins []Bin) {
	for bucket, n := range h.counts {
		if n > 0 {
			bins = append(bins, Bin{floor(bucket), n})
		}
	}
	return bins
}

// Count returns the number of values.
func (h *Histogram) Count() (count int64) {
	for _, n := range h.counts {
		count += n
	}
	return count
}

// Mean returns the exact mean.
func (h *Histogram) Mean() float64 { return h.sum() / float64(h.Count()) }

// sum returns the exact sum.
func (h *Histogram) sum() float64 {
	sum := h.remainders
	for bucket, n := range h.counts {
		sum += float64(float64(n) * float64(floor(bucket))) // never fused, so the same everywhere
	}
	return sum
}

// Percentile returns the smallest value that this percentage of the values do
// not exceed. The 0th and the 100th are exact.
func (h *Histogram) Percentile(percent int64) int64 {
	rank := max((h.Count()*percent+99)/100, 1)
	for bucket, n := range h.counts {
		rank -= n
		if rank > 0 {
			continue
		}
		if percent == 100 || bucket < 1<<exactBits {
			return min(floor(bucket+1)-1, h.max)
		}
		return max(floor(bucket), h.min)
	}
	return 0
}
