package experiment

import (
	"math"
	"math/rand/v2"
	"testing"
)

// correlated returns 100 batches of mean 100, each of which keeps that share of the one before's deviation.
func correlated(draws *rand.Rand, share float64) (b batches) {
	deviation := draws.NormFloat64() / math.Sqrt(1-share*share)
	for range 100 {
		deviation = share*deviation + draws.NormFloat64()
		b = append(b, batch{100 + deviation, 1})
	}
	return b
}

func TestIntervalsCoverAndChanceIsNoDrift(t *testing.T) {
	draws := rand.New(rand.NewPCG(1, 2))
	for _, share := range []float64{0, 0.5, 0.8} {
		const tries = 1000
		covered, drifting := 0, 0
		for range tries {
			b := correlated(draws, share)
			if math.Abs(b.mean()-100) <= b.halfWidth() {
				covered++
			}
			if b.drift() != 0 {
				drifting++
			}
		}
		t.Logf("correlation %v: %d cover, %d drift", share, covered, drifting)
		if covered < 0.92*tries || covered > 0.99*tries || drifting > 0.06*tries {
			t.Fail()
		}
	}
}

func TestATransientAndATrendAreDrift(t *testing.T) {
	draws := rand.New(rand.NewPCG(1, 2))
	transient, trend := correlated(draws, 0), correlated(draws, 0)
	for i := range transient {
		transient[i].sum -= 50 * math.Exp(-float64(i)/5)
		trend[i].sum -= float64(i) / 10
	}
	if up, down := transient.drift(), trend.drift(); up < 0.02 || down > -0.015 {
		t.Errorf("the transient drifts by %v, and the trend by %v", up, down)
	}
}
