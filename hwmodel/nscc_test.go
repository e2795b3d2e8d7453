package hwmodel_test

import (
	"math"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// publishedWindow is an NSCC sender in floating point. Times are in cycles, and sizes in flits.
type publishedWindow struct {
	trip, target, packet float64

	size, base, average, sum              float64
	received, achieved, calm, ignoring    float64
	fast                                  bool
	periodStart, lastAdjust, lastDecrease float64
	adapts, decreases, fastIncreases      int
}

func (w *publishedWindow) bound() { w.size = min(max(w.size, w.packet), 1.5*w.base) }

func (w *publishedWindow) acknowledge(now, trip, flits, inFlight float64, marked bool) {
	step := w.trip * 4096 / 150000 // a packet, times the scale of the network
	w.base = min(w.base, trip)
	delay, sample := trip-w.base, trip-w.base
	if !marked && delay > w.target {
		sample = w.base / 4
	}
	w.average += 0.0125 * (sample - w.average)
	w.received += flits
	w.achieved += flits
	w.ignoring -= flits
	if w.adapt(now, delay, inFlight, marked) {
		w.sum, w.received = 0, 0
		return
	}
	switch {
	case !marked && delay >= w.target:
		w.sum += 5 * step * flits
	case !marked:
		w.calm += flits
		if delay >= w.trip/12 {
			w.calm = 0
		}
		w.fast = delay < w.trip/12 && (w.fast || w.calm > w.size)
		if w.fast {
			w.size += flits / 4
			w.fastIncreases++
		} else {
			w.sum += 4 * step * flits * (w.target - delay) / w.trip
		}
	case delay >= w.target:
		w.fast, w.calm = false, 0
		if w.average > w.target && now-w.lastDecrease > w.base {
			w.size *= max(0.5, 1-0.8*(w.average-w.target)/w.average)
			w.lastDecrease = now
			w.decreases++
		}
	}
	w.bound()
	if w.received > 8*w.packet || now-w.lastAdjust > w.trip {
		w.size += w.sum / w.size
		w.sum, w.received = 0, 0
	}
	if now-w.lastAdjust > w.trip {
		w.size += 0.15 * step
		w.lastAdjust = now
	}
	w.bound()
}

func (w *publishedWindow) adapt(now, delay, inFlight float64, marked bool) (done bool) {
	if marked && w.ignoring > 0 {
		return true
	}
	if now-w.periodStart > w.base+w.target {
		done = delay > 4*w.target && w.achieved < 1.5*w.base/8
		if done {
			w.size, w.ignoring = max(w.achieved, w.packet), inFlight
			w.adapts++
		}
		w.achieved, w.periodStart = 0, now
	}
	return done
}

// windowRules are the published ones for a round trip of 2,560 cycles, in ticks of 32.
var windowRules = hwmodel.WindowRules{
	TickShift: 5, TickBits: 16, Packet: 64, AckFlits: 256, RoundTrip: 80, Target: 60, FastDelay: 7,
	Proportional: 895, Fair: 89478, Steady: 2684,
}

// windowError gives both the same spells of feedback, and returns the mean difference of their windows.
func windowError(seed uint64, rules hwmodel.WindowRules) (difference float64, want publishedWindow) {
	const acks, tick = 20_000, 32
	draws := random.New(seed)
	got := rules.NewWindow()
	want = publishedWindow{trip: 2560, target: 1920, packet: 64, size: 3840, base: 2560, lastDecrease: math.Inf(-1)}
	var now, delay, gap, marking int
	for i := range acks {
		if i%200 == 0 {
			delay = []int{2, 40, 80, 120, 400}[draws.Below(5)]
			gap, marking = 4+draws.Below(delay/2), draws.Below(2+delay/10)
		}
		trip, flits, marked := 80+delay/2+draws.Below(delay), 64*(1+draws.Below(4)), draws.Below(8) < marking
		want.acknowledge(float64(now*tick), float64(trip*tick), float64(flits), 1000, marked)
		rules.Acknowledge(&got, hwmodel.Feedback{
			Now: uint32(uint16(now)), RoundTrip: uint32(trip), Flits: uint32(flits), Marked: marked, InFlight: 1000,
		})
		difference += math.Abs(float64(got.Size)/hwmodel.WindowUnit/want.size-1) / acks
		now += gap
	}
	return difference, want
}

func TestNSCCKeepsToThePublishedRules(t *testing.T) {
	const tolerance = 0.015
	for seed := range uint64(8) {
		difference, want := windowError(seed, windowRules)
		if difference > tolerance || min(want.adapts, want.decreases, want.fastIncreases) < 10 {
			t.Errorf("seed %d: its window is off by %.4f, beside %+v", seed, difference, want)
		}
	}
	for name, plant := range map[string]func(*hwmodel.WindowRules){
		"a higher target":          func(r *hwmodel.WindowRules) { r.Target += 6 },
		"half the fair increase":   func(r *hwmodel.WindowRules) { r.Fair /= 2 },
		"twice the other increase": func(r *hwmodel.WindowRules) { r.Proportional *= 2 },
		"no steady increase":       func(r *hwmodel.WindowRules) { r.Steady = 0 },
	} {
		wrong := windowRules
		plant(&wrong)
		if difference, _ := windowError(1, wrong); difference <= tolerance {
			t.Errorf("%s goes unnoticed: the window is off by %.4f", name, difference)
		}
	}
}

// The largest gain and acknowledgement meet the least window, so the increase is far more than a window holds.
func TestAHugeIncreaseGivesTheLargestWindow(t *testing.T) {
	for _, fair := range []int{1 << 28, 1 << 30} {
		rules := hwmodel.WindowRules{
			TickShift: 13, TickBits: 16, Packet: 1, AckFlits: 65536, RoundTrip: 122, Target: 1, FastDelay: 1, Fair: fair,
		}
		w := rules.NewWindow()
		w.Size = hwmodel.WindowUnit
		rules.Acknowledge(&w, hwmodel.Feedback{RoundTrip: 124, Flits: 65536})
		if want := rules.NewWindow().Size; w.Size != want {
			t.Errorf("with a gain of %d the window is %d, want %d", fair, w.Size, want)
		}
	}
}

func TestNSCCRefusesRepliesThatNoDestinationSends(t *testing.T) {
	nscc := hwmodel.NSCC{WindowRules: windowRules}
	needs := nscc.Needs(64)
	config := hwmodel.NICConfig{
		Link:  hwmodel.Link{MaxPacket: 64, Buffer: 64, Lanes: hwmodel.Lanes{Count: 2, ClassStarts: 0b11, Control: 1}},
		Slots: 2, Counting: true, Protocol: nscc, Tags: hwmodel.NewTagFormat(2, needs.ChunkPackets, needs.ValueBits, 8, 1),
	}
	const request = 1 << 16
	for name, c := range map[string]struct {
		cycle, index int
		flits        uint32
		refused      bool
	}{
		"the right one":                {50, request, 10, false},
		"before it could have come":    {1, request, 10, true},
		"for more than was sent":       {50, request, 11, true},
		"for the flits of the request": {50, 0, 10, true},
	} {
		n := hwmodel.NewNIC(&config, 0, new(hwmodel.Pool))
		n.Admit(0, 0, 0, &hwmodel.Work{Destination: 1, Flits: 10, Lane: 1})
		n.Issue(0)
		reply := hwmodel.Packet{Tag: config.Tags.Pack(hwmodel.Tag{Counted: true, Index: c.index, Value: c.flits})}
		reply.Kind = hwmodel.Done
		if _, err := n.Receive(int64(c.cycle), &reply, nil); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
