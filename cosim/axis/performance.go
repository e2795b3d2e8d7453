package axis

import (
	"cmp"
	"context"
	"fmt"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// measurement holds the figures of the scenario's traffic, and the shares of the overloads.
type measurement struct {
	from, to int64 // the measured cycles
	accepted int64 // beats that left in them
	latency  fabric.Histogram
	slowest  departure // of those, and of the messages that were still under way at their end

	shares     []cosim.Shares
	sharedTill []int64 // the cycle at which each was measured
}

func (d departure) latency() int64 {
	if d.packet == nil {
		return 0
	}
	return d.cycle - d.packet.created
}

func (m *measurement) add(d departure) {
	if d.packet.created < 0 || d.cycle < m.from {
		return
	}
	if d.cycle < m.to {
		m.latency.Add(d.latency())
	}
	if d.latency() > m.slowest.latency() {
		m.slowest = d
	}
}

// addShares takes the packets that each input has had through an output.
func (m *measurement) addShares(output int, senders uint64, served []int64, cycle int64) {
	var count, sum, squares float64
	for input := range members(senders) {
		count++
		sum += float64(served[input])
		squares += float64(served[input] * served[input])
	}
	if sum == 0 {
		return
	}
	shares := cosim.Shares{Output: output, Fairness: sum * sum / (count * squares)}
	for _, packets := range served {
		shares.Inputs = append(shares.Inputs, float64(packets)/sum)
	}
	m.shares = append(m.shares, shares)
	m.sharedTill = append(m.sharedTill, cycle)
}

// reference is what the golden switch makes of the scenario's messages.
type reference struct {
	offered, accepted int64 // flits
	latency           fabric.Histogram
}

func (w *workload) runGolden(ctx context.Context) (*reference, error) {
	config := w.Fabric()
	config.Groups = w.groups
	golden, ref := fabric.New(config), &reference{}
	// Its hosts each sit behind a NIC and a link, and the design's do not.
	outside := int64(hwmodel.ArrivalDelay + hwmodel.DepartureDelay + 2*w.Network.LinkLatency)
	golden.Ledger.OnMessage = func(d fabric.Delivery) {
		if d.Delivered >= config.Warmup {
			ref.latency.Add(d.Delivered - d.Created - outside)
		}
	}
	if err := golden.Run(ctx, nil); err != nil {
		return nil, err
	}
	for i := range golden.Ledger.Groups {
		ref.offered += golden.Ledger.Groups[i].Offered
		for _, flits := range golden.Ledger.Groups[i].Accepted {
			ref.accepted += flits
		}
	}
	return ref, nil
}

// startGolden has the golden switch run beside the parts that follow, which often wait for the simulator.
func (r *run) startGolden() {
	if r.golden != nil {
		go func() { _, _ = r.golden() }() // performance gets the outcome
	}
}

// performance sets the design beside the golden switch, and holds it to its limits.
func (r *run) performance() (*cosim.Performance, error) {
	golden, err := r.golden()
	if err != nil {
		return nil, err
	}
	slots := float64(r.Links(r.In)) * float64(r.workload.Fabric().Cycles)
	p := &cosim.Performance{
		Offered: float64(golden.offered) / slots,
		Design:  figures(float64(r.measured.accepted)/slots, &r.measured.latency),
		Shares:  r.measured.shares,
	}
	if !r.Multicast && !r.Resizes() && r.Reach == nil { // else the golden switch has another job
		p.Golden = figures(float64(golden.accepted)/slots, &golden.latency)
	}
	if v := cmp.Or(r.checkAccepted(p), r.checkLatency(), r.checkFairness()); v != nil {
		return nil, fault.Wrong.Errorf("%w", v)
	}
	return p, nil
}

func figures(accepted float64, h *fabric.Histogram) cosim.Figures {
	f := cosim.Figures{Accepted: accepted}
	if h.Count() > 0 {
		l := &f.Latency
		l.Min, l.Mean, l.Max = h.Percentile(0), h.Mean(), h.Percentile(100)
		l.P50, l.P99 = h.Percentile(50), h.Percentile(99)
	}
	return f
}

// shortfall returns the violation of a limit that the design file sets.
func (r *run) shortfall(kind string, cycle int64, format string, args ...any) *cosim.Violation {
	return &cosim.Violation{Kind: kind, Cycle: cycle, Message: fmt.Sprintf(format, args...), Bus: r.bus}
}

func (r *run) checkAccepted(p *cosim.Performance) *cosim.Violation {
	if p.Design.Accepted >= r.MinAccepted*p.Offered {
		return nil
	}
	const text = "the design accepts %.3f of the %.3f that is offered, a share of %.3f, below the `min_accepted` of %g"
	share := p.Design.Accepted / p.Offered
	return r.shortfall("throughput", r.measured.to-1, text, p.Design.Accepted, p.Offered, share, r.MinAccepted)
}

func (r *run) checkLatency() *cosim.Violation {
	d := r.measured.slowest
	if r.MaxLatency == 0 || d.latency() <= r.MaxLatency {
		return nil
	}
	const text = "%v leaves %d cycles after its message was made, past the `max_latency` of %d"
	return r.shortfall("latency", d.cycle, text, d.packet, d.latency(), r.MaxLatency)
}

func (r *run) checkFairness() *cosim.Violation {
	for i, shares := range r.measured.shares {
		if shares.Fairness < r.MinFairness {
			const text = "%v, below the `min_fairness` of %g"
			return r.shortfall("fairness", r.measured.sharedTill[i]-1, text, shares, r.MinFairness)
		}
	}
	return nil
}
