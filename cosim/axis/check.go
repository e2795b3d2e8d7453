package axis

import (
	"context"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

// roughBeats is the least that the longest packet in rough weather has, if nic.packet allows.
const roughBeats = 8

// Check starts a design inside its bench, and runs a scenario's traffic through it:
// once undisturbed, to be measured; then with each output overloaded in turn; with
// resets inside packets; and again with stalls. If the design is wrong, the error is a *cosim.Violation.
func (s *Switch) Check(ctx context.Context, sc *scenario.Scenario, start func() (cosim.Session, error), progress func(cycles int64)) (cosim.Result, error) {
	spec := s.Spec()
	result := cosim.Result{Spec: spec}
	groups, err := s.groups(sc)
	if err != nil {
		return result, err
	}
	session, err := start()
	if err != nil {
		return result, err
	}
	defer session.Close()
	longest := 1
	if s.carries("tlast") {
		longest = sc.NIC.Packet
	}
	board := newScoreboard(s, newFormat(s, spec, uint64(sc.Seed), sc.Stimulus.Lengths), spec, longest)
	board.measureFrom, board.measureTo = resetCycles+sc.Warmup, resetCycles+sc.End()
	r := &run{bench: newBench(ctx, board, spec, session), scenario: sc, progress: progress, senders: make([]uint64, s.Out.Ports)}

	r.reset()
	r.play(groups, calm)
	r.probe()
	for output := range r.senders {
		r.overload(output)
	}
	r.interrupt()
	r.disturb(groups)
	for range batchesSent { // for anything that is yet to come twice
		r.advance(nil, calm)
	}
	r.receive(0)
	r.drain()

	if result.Cycles, result.Bits = r.cycle, r.bits; r.err != nil {
		return result, r.err
	} else if r.packets == 0 {
		return result, fault.BadInput.Errorf("the scenario sends no packet, so there is nothing to check")
	}
	result.Events = &unit.Events{Resets: r.resets, Packets: r.packets}
	result.Performance, err = r.performance(groups)
	return result, err
}

// groups returns a scenario's traffic between the ports that the switch has.
func (s *Switch) groups(sc *scenario.Scenario) ([]traffic.Group, error) {
	ports := max(s.In.Ports, s.Out.Ports, 2)
	if sc.Unit != "switch" || sc.Network.Topology != "single" {
		return nil, fault.BadInput.Errorf(`a check of packets needs a scenario with unit = "switch" and network.topology = "single"`)
	} else if sc.Switch.Ports != ports {
		return nil, fault.BadInput.Errorf("the design has %d inputs and %d outputs, and the scenario %d ports; add --set switch.ports=%d", s.In.Ports, s.Out.Ports, sc.Switch.Ports, ports)
	}
	groups := sc.LoneGroups(ports)
	for i := range groups {
		g := &groups[i]
		below := func(nodes []int, end int) []int {
			return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return node >= end })
		}
		senders := len(g.Sources)
		g.Sources, g.Destinations, g.RandomLengths = below(g.Sources, s.In.Ports), below(g.Destinations, s.Out.Ports), false
		strays := slices.ContainsFunc(slices.Concat(g.Trace...), func(m traffic.Message) bool { return m.Destination >= s.Out.Ports })
		if len(g.Sources) == 0 || g.Trace == nil && (len(g.Destinations) == 0 || g.Check() != nil) || g.Trace != nil && (strays || len(g.Sources) < senders) {
			return nil, fault.BadInput.Errorf("traffic %s does not fit the design's %d inputs and %d outputs", sc.Traffic[i].Name, s.In.Ports, s.Out.Ports)
		}
	}
	return groups, nil
}

// run is a check in progress.
type run struct {
	*bench
	scenario *scenario.Scenario
	progress func(cycles int64)
	senders  []uint64 // for each output, the inputs that the scenario has sent to it from
}

// queue is a source of messages, which it cuts into packets.
type queue struct {
	traffic.Source
	sent int // flits of Front
}

// play sends the traffic for the scenario's cycles, each input's oldest message first.
func (r *run) play(groups []traffic.Group, w weather) {
	queues := make([][]queue, r.In.Ports)
	for place, g := range groups {
		for rank, source := range traffic.NewSources(g, place, uint64(r.scenario.Seed)) {
			queues[g.Sources[rank]] = append(queues[g.Sources[rank]], queue{Source: source})
		}
	}
	start, end := r.now, r.now+r.scenario.End()
	next := func(input int, now int64) *packet {
		var q *queue
		for i := range queues[input] {
			if other := &queues[input][i]; q == nil || other.Front.Created < q.Front.Created {
				q = other
			}
		}
		if q == nil || q.Front.Created > now-start || now >= end {
			return nil
		}
		p := &packet{to: q.Front.Destination, beats: min(q.Front.Flits-q.sent, r.longest), created: -1}
		if q.sent += p.beats; q.sent == q.Front.Flits {
			p.created, q.sent = start+q.Front.Created, 0
			q.Pop()
		}
		r.senders[p.to] |= 1 << input
		return p
	}
	for r.now < end && r.going() {
		if r.advance(next, w); r.progress != nil {
			r.progress(int64(r.in.Len() / 2)) // the traffic is played twice
		}
	}
	r.drain()
}

// severalBeats returns the length of a packet that the bench adds, which has a middle if it may.
func (r *run) severalBeats() int {
	if !r.scenario.Stimulus.Lengths {
		return 1
	}
	return min(roughBeats, r.longest)
}

// probe sends a packet to each output, which must show every beat to a sink that waits for tvalid.
func (r *run) probe() {
	if !r.scenario.Stimulus.Stalls || !r.going() {
		return
	}
	output := 0
	r.advance(func(input int, _ int64) *packet {
		for output < len(r.senders) && r.senders[output] == 0 {
			output++
		}
		if output == len(r.senders) || r.senders[output]>>input&1 == 0 {
			return nil
		}
		output++
		return &packet{to: output - 1, beats: r.severalBeats(), created: -1}
	}, wary)
	if r.wait(wary); r.err == nil && !r.empty() {
		v := r.violation(handshake, "an output waits for tready before it raises tvalid")
		if r.wait(calm); r.empty() {
			r.fail(v)
		}
	}
	r.drain()
}

// overload has all who send to an output do so at once, until one who is starved must show.
// It ends in a reset with the buffers full, if the scenario allows.
func (r *run) overload(output int) {
	senders := r.senders[output]
	if senders&(senders-1) == 0 || !r.going() {
		return
	}
	next := func(input int, _ int64) *packet {
		if senders>>input&1 == 0 {
			return nil
		}
		return &packet{to: output, beats: 1, created: -1}
	}
	enough := r.outputs[output].delivered + r.Patience + 2*batchCycles
	for since := r.now; r.going() && r.moving(since) && r.outputs[output].delivered < enough; {
		r.advance(next, calm)
	}
	if r.scenario.Stimulus.Resets && r.outputs[output].delivered >= enough {
		r.reset()
	}
	r.drain()
}

// interrupt resets the design inside packets. Each time one input alone goes on, since
// another's packets could undo what the reset has left behind.
func (r *run) interrupt() {
	const rounds = 4
	if !r.scenario.Stimulus.Resets || r.severalBeats() == 1 {
		return
	}
	anywhere := func(input int, _ int64) *packet {
		if to := r.draws.Below(len(r.senders)); r.senders[to]>>input&1 != 0 {
			return &packet{to: to, beats: r.severalBeats(), created: -1}
		}
		return nil
	}
	for round := 0; round < rounds && r.going(); round++ {
		r.advance(anywhere, func() (_, _, _ uint64) { return 0, r.draws.Uint64(), 0 })
		r.reset()
		r.advance(func(input int, now int64) *packet {
			if input != round%r.In.Ports {
				return nil
			}
			return anywhere(input, now)
		}, calm)
		r.drain()
	}
}

// disturb plays the traffic with what the table [stimulus] adds.
func (r *run) disturb(groups []traffic.Group) {
	options, w := r.scenario.Stimulus, weather(calm)
	if options.Stalls {
		w = r.rough()
	}
	groups = slices.Clone(groups)
	for i := range groups {
		if g := &groups[i]; options.Lengths && g.Trace == nil {
			if g.RandomLengths = true; g.Largest() < min(roughBeats, r.longest) {
				g.Sizes, g.Weights = []int{min(roughBeats, r.longest)}, []float64{1}
			}
		}
	}
	r.play(groups, w)
}

// performance runs the golden switch on the same messages.
func (r *run) performance(groups []traffic.Group) (*cosim.Performance, error) {
	config := r.scenario.Fabric()
	config.Groups = groups
	golden := fabric.New(config)
	// Its hosts each sit behind a NIC and a link, and the design's do not.
	outside := int64(hwmodel.ArrivalDelay + hwmodel.DepartureDelay + 2*r.scenario.Network.LinkLatency)
	var latency fabric.Histogram
	golden.Ledger.OnMessage = func(d fabric.Delivery) {
		if d.Delivered >= config.Warmup {
			latency.Add(d.Delivered - d.Created - outside)
		}
	}
	if _, err := cosim.Run(r.ctx, r.scenario, golden, nil, false, nil); err != nil {
		return nil, err
	}
	var offered, accepted int64
	for i := range golden.Ledger.Groups {
		offered += golden.Ledger.Groups[i].Offered
		for _, flits := range golden.Ledger.Groups[i].Accepted {
			accepted += flits
		}
	}
	slots := float64(r.In.Ports) * float64(config.Cycles)
	figures := func(accepted int64, h *fabric.Histogram) cosim.Figures {
		f := cosim.Figures{Accepted: float64(accepted) / slots}
		if l := &f.Latency; h.Count() > 0 {
			l.Min, l.Mean, l.P50, l.P99, l.Max = h.Percentile(0), h.Mean(), h.Percentile(50), h.Percentile(99), h.Percentile(100)
		}
		return f
	}
	return &cosim.Performance{Offered: float64(offered) / slots, Design: figures(r.accepted, &r.latency), Golden: figures(accepted, &latency)}, nil
}
