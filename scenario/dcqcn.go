package scenario

import (
	"math"

	"hwsim/hwmodel"
)

// DCQCN is the table [nic.dcqcn]. Rates are shares of the link's.
type DCQCN struct {
	Queue       int     `toml:"queue" range:"1 1e8" unit:"flits"`
	Full        int     `toml:"full" range:"1 1e8" unit:"flits"`
	Probability float64 `toml:"probability" range:"0.001 1"`

	NoticePeriod  int     `toml:"notice_period" range:"0 1e9" unit:"cycles"`
	Period        int     `toml:"period" range:"1 1e9" unit:"cycles"`
	Quota         int     `toml:"quota" range:"0 1e9" unit:"flits"`
	GainShift     int     `toml:"gain_shift" range:"1 12"`
	FastSteps     int     `toml:"fast_steps" range:"0 62"`
	Increase      float64 `toml:"increase" range:"0.000001 1"`
	HyperIncrease float64 `toml:"hyper_increase" range:"0.000001 1"`
	LeastRate     float64 `toml:"least_rate" range:"0.0001 1"`
}

func init() {
	AddTable(Table{
		Path: "nic.dcqcn",
		Defaults: DCQCN{
			Queue: 1, Full: 1, Probability: 0.2, Period: 1,
			GainShift: 8, FastSteps: 5, Increase: 0.004, HyperIncrease: 0.02, LeastRate: 0.001,
		},
		InUse: func(s *Scenario) bool { return s.NIC.Protocol == "dcqcn" },
		Needs: `nic.protocol = "dcqcn"`,
	})
}

// sizeDCQCN gives times and queues in proportion to the round trip.
func sizeDCQCN(s *Scenario, scale Scale) {
	z, keys := sizer{s, scale}, Keys[DCQCN](s)
	trip := scale.controlTrip()
	z.set("nic.dcqcn.queue", &keys.Queue, trip/2)
	z.set("nic.dcqcn.full", &keys.Full, 4*keys.Queue)
	z.set("nic.dcqcn.period", &keys.Period, 4*trip)
	z.set("nic.dcqcn.notice_period", &keys.NoticePeriod, keys.Period*10/11)
	z.set("nic.dcqcn.quota", &keys.Quota, min(16*keys.Period, 1e9))
	if !s.Given("nic.dcqcn.least_rate") { // a packet in each period, unless all nodes together would pass a link's rate
		keys.LeastRate = max(min(float64(scale.Packet)/float64(keys.Period), 1/float64(s.Nodes())), 0.0001)
	}
	SetKeys(s, keys)
	z.sizeBuffer(keys.Full)
}

func newDCQCN(s *Scenario, _ Scale) (hwmodel.Protocol, error) {
	keys := Keys[DCQCN](s)
	marking, err := rampOfMarks("nic.dcqcn", keys.Queue, keys.Full, keys.Probability)
	rate := func(share float64) int { return int(math.Round(share * hwmodel.LineRate)) }
	return hwmodel.DCQCN{
		Marking: marking, NoticePeriod: keys.NoticePeriod, Flows: s.NIC.Slots,
		RateRules: hwmodel.RateRules{
			Period: keys.Period, Quota: keys.Quota, GainShift: keys.GainShift, FastSteps: keys.FastSteps,
			Increase: rate(keys.Increase), HyperIncrease: rate(keys.HyperIncrease), LeastRate: rate(keys.LeastRate),
		},
	}, err
}
