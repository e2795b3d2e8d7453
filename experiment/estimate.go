package experiment

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a mean over independent runs.
type Estimate struct {
	Mean   float64 `json:"mean"`
	Margin float64 `json:"ci95,omitzero"` // half of Student's 95% confidence interval; 0 for one run
}

// EstimateOf sums up one or more samples.
func EstimateOf(samples []float64) Estimate {
	mean, deviation := stat.MeanStdDev(samples, nil)
	n := float64(len(samples))
	if n < 2 {
		return Estimate{Mean: mean}
	}
	return Estimate{mean, student(len(samples)) * deviation / math.Sqrt(n)}
}

// student returns the standard errors in half of a 95% confidence interval from that many samples.
func student(samples int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(samples - 1)}.Quantile(0.975)
}
