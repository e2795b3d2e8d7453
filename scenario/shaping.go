package scenario

import (
	"math"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
)

// RDMA is the table [nic.rdma].
type RDMA struct {
	RequestNs    float64 `toml:"request_ns" range:"0 1e6" unit:"ns"`
	PairNs       float64 `toml:"pair_ns" range:"0 1e6" unit:"ns"`
	TurnBytes    int     `toml:"turn_bytes" range:"1 16777216" unit:"bytes"`
	TurnRequests int     `toml:"turn_requests" range:"1 256"`
	PostNs       float64 `toml:"post_ns" range:"0 1e6" unit:"ns"`
	JitterNs     float64 `toml:"jitter_ns" range:"0 1e6" unit:"ns"`
	PollNs       float64 `toml:"poll_ns" range:"0 1e9" unit:"ns"`
	SpinNs       float64 `toml:"spin_ns" range:"0 1e12" unit:"ns"`
	WakeNs       float64 `toml:"wake_ns" range:"0 1e9" unit:"ns"`
}

// Justitia is the table [nic.justitia].
type Justitia struct {
	TargetUs       float64 `toml:"target_us" range:"0 1e9" unit:"us"`
	PeriodUs       float64 `toml:"period_us" range:"0.001 1e9" unit:"us"`
	Samples        int     `toml:"samples" range:"1 1e6"`
	ReferenceBytes int     `toml:"reference_bytes" range:"1 65536" unit:"bytes"`
	MaxRate        float64 `toml:"max_rate" range:"0.001 1"`
	StepMBps       float64 `toml:"step_mb_per_s" range:"0 1e9"`
	TokenBytes     int     `toml:"token_bytes" range:"1 16777215" unit:"bytes"`
	ChunkBytes     int     `toml:"chunk_bytes" range:"1 16777215" unit:"bytes"`
	TokenOps       int     `toml:"token_ops" range:"1 16777215"`
	Bank           int     `toml:"bank" range:"1 255"`
}

// The defaults: the constants that docs/studies/justitia.md fits, and the paper's.
var (
	fittedRDMA = RDMA{
		RequestNs: 30, PairNs: 67, TurnBytes: 18432, TurnRequests: 8,
		PostNs: 1200, JitterNs: 130, PollNs: 700, SpinNs: 50000, WakeNs: 22000,
	}
	paperJustitia = Justitia{
		TargetUs: 2, PeriodUs: 20, Samples: 10000, ReferenceBytes: 10, MaxRate: 0.95, StepMBps: 1,
		TokenBytes: 1000000, ChunkBytes: 5000, TokenOps: 1800, Bank: 5,
	}
)

// lagBits lets an injection scheduler make up for stalls of 16 million cycles.
const lagBits = 24

// Execution returns the execution unit of the profile rdma, at the scenario's clock and width.
func (s *Scenario) Execution() hwmodel.ExecutionConfig {
	r := &s.NIC.RDMA
	return hwmodel.ExecutionConfig{
		RequestCycles: int(s.cycles(r.RequestNs)), PairCycles: int(s.cycles(r.PairNs)),
		TurnFlits: s.Flits(r.TurnBytes), TurnRequests: r.TurnRequests,
	}
}

// buildShaping works out what the profile, isolation and rates put before each NIC, once the groups are known.
func (s *Scenario) buildShaping() *keyError {
	c, r := &s.config, &s.NIC.RDMA
	if s.NIC.Profile == "rdma" {
		e := s.Execution()
		if most := max(e.RequestCycles, e.PairCycles); most > hwmodel.MaxCost {
			const tooDear = "a request costs %d cycles at this clock, past the limit of %d"
			return blame("nic.rdma", tooDear, most, hwmodel.MaxCost)
		}
		c.Shaper.Execution = e
		c.Delays = host.Delays{
			Post: s.cycles(r.PostNs), Jitter: s.cycles(r.JitterNs),
			Poll: s.cycles(r.PollNs), Spin: s.cycles(r.SpinNs), Wake: s.cycles(r.WakeNs),
		}
	}
	if s.NIC.Rates == "phase" {
		if bad := s.buildRates(); bad != nil {
			return bad
		}
	}
	if s.NIC.Isolation == "justitia" {
		return s.buildJustitia()
	}
	return nil
}

func (s *Scenario) buildRates() *keyError {
	c := &s.config
	c.Rates = true
	c.Shaper.LagBits = lagBits
	// Without speedup a crossbar cannot keep many links full at once.
	c.CommonFinish = s.NIC.Finish == "common" || s.NIC.Finish == "" && s.Switch.Speedup == 1
	switch {
	case !s.hasPhases():
		return blame("nic.rates", "rates are for phases; give a traffic group the key phases, or a trace")
	case !c.FixedPaths():
		const advice = `rates need one path for each flow, which the routing %q does not keep; use "minimal" or "circuit"`
		return blame("nic.rates", advice, s.Network.Routing)
	}
	return nil
}

func (s *Scenario) buildJustitia() *keyError {
	j := &s.NIC.Justitia
	token := func(bytes int) host.Token {
		ops := math.Round(float64(j.TokenOps) * float64(bytes) / float64(j.TokenBytes))
		return host.Token{Flits: int64(s.Flits(bytes)), Ops: max(int64(ops), 1)}
	}
	switch {
	case j.ChunkBytes > j.TokenBytes:
		return blame("nic.justitia.chunk_bytes", "%d is above nic.justitia.token_bytes, %d", j.ChunkBytes, j.TokenBytes)
	case s.cycles(1000*j.PeriodUs) == 0:
		return blame("nic.justitia.period_us", "%v is less than a cycle", j.PeriodUs)
	case s.referenceGroup() < 0:
		return blame("nic.isolation", "all traffic is speculative, so the reference flow has no lossless lane")
	case len(s.Traffic) == maxGroups:
		return blame("nic.isolation", "the reference flows are a group too, so the traffic may have %d", maxGroups-1)
	}
	s.config.Shaper.Bank = j.Bank
	s.config.Shaper.Grace = 2 * s.Flits(j.TokenBytes)
	s.config.Justitia = &host.Justitia{
		Period: s.cycles(1000 * j.PeriodUs), Target: s.cycles(1000 * j.TargetUs),
		Samples: j.Samples, ReferenceFlits: s.Flits(j.ReferenceBytes),
		MaxRate: j.MaxRate, Step: 8 * j.StepMBps / (s.ClockMHz * float64(s.Switch.Width)),
		Large: token(j.TokenBytes), Small: token(j.ChunkBytes),
	}
	return nil
}

// referenceGroup returns the group whose lanes the reference flows share: the first
// lossless one of latency applications, else the first lossless one, else -1.
func (s *Scenario) referenceGroup() int {
	isLatency := func(t Traffic) bool { return !t.Speculative && t.Class == "latency" }
	if i := slices.IndexFunc(s.Traffic, isLatency); i >= 0 {
		return i
	}
	return slices.IndexFunc(s.Traffic, func(t Traffic) bool { return !t.Speculative })
}
