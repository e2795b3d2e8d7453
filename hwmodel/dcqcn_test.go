package hwmodel_test

import (
	"math"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// publishedRate is a DCQCN sender in floating point, with a timer that runs by itself.
type publishedRate struct {
	hwmodel.RateRules
	rate, target, alpha float64
	periods, quotas     int
	timer               int64
	sent                int
}

func (r *publishedRate) gain() float64 { return math.Ldexp(1, -r.GainShift) }

func (r *publishedRate) notice(now int64) {
	r.target = r.rate
	r.rate = max(r.rate*(1-r.alpha/2), float64(r.LeastRate)/hwmodel.LineRate)
	r.alpha = (1-r.gain())*r.alpha + r.gain()
	r.periods, r.quotas, r.sent = 0, 0, 0
	r.timer = now + int64(r.Period)
}

func (r *publishedRate) rise() {
	switch {
	case r.periods <= r.FastSteps && r.quotas <= r.FastSteps:
	case r.periods > r.FastSteps && r.quotas > r.FastSteps:
		r.target += float64((min(r.periods, r.quotas)-r.FastSteps)*r.HyperIncrease) / hwmodel.LineRate
	default:
		r.target += float64(r.Increase) / hwmodel.LineRate
	}
	r.target = min(r.target, 1)
	r.rate = (r.rate + r.target) / 2
}

func (r *publishedRate) send(now int64, flits int, noticed bool) {
	if noticed {
		r.notice(now)
	}
	for ; r.timer <= now; r.timer += int64(r.Period) {
		r.alpha *= 1 - r.gain()
		r.periods++
		r.rise()
	}
	if r.sent >= r.Quota {
		r.sent = 0
		r.quotas++
		r.rise()
	}
	r.sent += flits
}

// rateError returns how far the time of a long flow is from that under the published rules, and the mean difference
// of its rate. The twin has rules of its own, so that a test can plant a fault.
func rateError(seed uint64, twin, published hwmodel.RateRules) (time, rate float64) {
	const packets, flits = 50_000, 64
	draws := random.New(seed)
	got := hwmodel.NewRate(0)
	want := publishedRate{RateRules: published, rate: 1, target: 1, alpha: 1, timer: int64(published.Period)}
	var now, nextNotice int64
	var wanted float64
	for range packets {
		noticed := now >= nextNotice
		if noticed { // they come thick and fast until the rate is down to its share
			nextNotice = now + int64(published.Period/2)
			if want.rate < 0.3 {
				nextNotice += int64(draws.Below(16) * published.Period)
			}
		}
		want.send(now, flits, noticed)
		now += int64(twin.Send(&got, now, flits, noticed))
		wanted += flits / want.rate
		rate += math.Abs(float64(got.Current)/hwmodel.LineRate/want.rate-1) / packets
	}
	return math.Abs(float64(now)/wanted - 1), rate
}

func TestDCQCNKeepsToThePublishedRules(t *testing.T) {
	rules := hwmodel.RateRules{
		Period: 10_000, Quota: 6_400, GainShift: 8, FastSteps: 5, Increase: 4_000, HyperIncrease: 20_000, LeastRate: 10_000,
	}
	for seed := range uint64(8) {
		rules.GainShift = 8 - int(seed%5)
		if time, rate := rateError(seed, rules, rules); time > 0.01 || rate > 0.005 {
			t.Errorf("seed %d: its time is off by %.4f, and its rate by %.4f", seed, time, rate)
		}
	}
	for name, plant := range map[string]func(*hwmodel.RateRules){
		"a fast step too many": func(r *hwmodel.RateRules) { r.FastSteps++ },
		"twice the gain":       func(r *hwmodel.RateRules) { r.GainShift-- },
		"half the increase":    func(r *hwmodel.RateRules) { r.Increase /= 2 },
	} {
		wrong := rules
		plant(&wrong)
		if _, rate := rateError(1, wrong, rules); rate <= 0.005 {
			t.Errorf("%s goes unnoticed: the rate is off by %.4f", name, rate)
		}
	}
}
