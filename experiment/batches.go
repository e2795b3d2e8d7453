package experiment

import "math"

// batch is a part of a run, for a figure that is a ratio: flits to cycles, or summed latency to messages.
// Products below are converted, which keeps them from fusing with sums on some processors.
type batch struct{ sum, weight float64 }

// batches follow each other in time.
type batches []batch

// The counts of batches that the statistics use. Fewer are less correlated, and more show the correlation.
const (
	fewBatches  = 10
	manyBatches = 20
)

func (b batches) total() (total batch) {
	for _, part := range b {
		total = batch{total.sum + part.sum, total.weight + part.weight}
	}
	return total
}

// mean is not a number without any weight.
func (b batches) mean() float64 {
	total := b.total()
	return total.sum / total.weight
}

// merged joins neighbours, so that at most that many are left.
func (b batches) merged(count int) (merged batches) {
	count = min(count, len(b))
	for i := range count {
		merged = append(merged, b[i*len(b)/count:(i+1)*len(b)/count].total())
	}
	return merged
}

// scatter returns the sums of each residual's product with itself, and with the one before.
func (b batches) scatter() (squares, neighbours float64) {
	mean, before := b.mean(), 0.0
	for _, part := range b {
		residual := part.sum - float64(mean*part.weight)
		squares += float64(residual * residual)
		neighbours += float64(residual * before)
		before = residual
	}
	return squares, neighbours
}

// deviation returns the standard error of the mean, if the batches are independent.
func (b batches) deviation() float64 {
	squares, _ := b.scatter()
	n := float64(len(b))
	return math.Sqrt(squares*n/(n-1)) / b.total().weight
}

func (b batches) margin() float64 { return student(len(b)) * b.deviation() }

// halfWidth returns that of the mean's 95% confidence interval, by batch means. It takes the wider of
// two: from few batches, and from many with an allowance for the correlation between neighbours.
func (b batches) halfWidth() float64 {
	const mostCorrelation = 0.9
	many, correlation := b.merged(manyBatches), 0.0
	if squares, neighbours := many.scatter(); squares > 0 {
		correlation = neighbours / squares
		correlation += (1 + 3*correlation) / float64(len(many)) // a short series shows less than it has
		correlation = min(max(correlation, 0), mostCorrelation)
	}
	return max(b.merged(fewBatches).margin(), many.margin()*math.Sqrt((1+correlation)/(1-correlation)))
}

// drift returns the share by which the mean rises when a transient at the start is cut off, or 0 if
// chance explains that. The cut is MSER's: the one in the first half that leaves the least standard error.
func (b batches) drift() float64 {
	const significant = 1.5 // half-widths
	if len(b) < fewBatches {
		return 0
	}
	all := b.merged(manyBatches)
	settled := all
	for cut := 1; cut <= len(all)/2; cut++ {
		if all[cut:].deviation() < settled.deviation() {
			settled = all[cut:]
		}
	}
	if change := settled.mean() - all.mean(); math.Abs(change) > significant*settled.margin() {
		return change / all.mean()
	}
	return 0
}
