package axis

import (
	"slices"

	"hwsim/hwmodel"
)

// The parts in this file vary what packets hold.

// goalBudget is the cycles that a part may spend on a goal which chance must reach.
const goalBudget = 200_000

// joinPairs sends whole packets of special words from each input to each output. One
// input sends at a time, since the others' packets would look the same.
func (r *run) joinPairs() {
	r.goals.want(goalPairs, len(r.pairs()))
	for _, kind := range []trait{zeros, ones, repeats} {
		r.goals.want(traitGoals[kind], len(r.pairs()))
	}
	played := slices.Clone(r.coverage.joined)
	for input, outputs := range r.reach {
		s := make(script, r.In.Ports)
		for _, output := range outputs {
			for _, length := range []int{1, min(3, r.longest)} {
				for _, kind := range []trait{randomWords, repeats, zeros, ones} {
					s.add(input, func() *packet { return r.stimulus.packetOf(kind, input, output, length) })
				}
			}
		}
		r.perform(s, calm)
	}
	if f := r.verdict; f != nil && f.packet != nil && played[f.packet.to]>>f.packet.from&1 == 0 {
		r.newcomer = allPairs
	}
}

// introduce enables a trait, and sends packets until enough that have it are through.
func (r *run) introduce(t trait) {
	r.stimulus.enabled.add(t)
	g := r.goals.want(traitGoals[t], 100+4*r.Out.Ports)
	r.driveUntil(g.met, goalBudget, r.anywhere(r.upTo(2*shortBeats)), calm)
}

func (r *run) varyUser() {
	if r.has("tuser") && r.longest > 1 {
		r.introduce(withUserByBeat)
	}
}

func (r *run) varyKeep() {
	if r.has("tkeep") && r.lanes > 1 {
		r.introduce(withSparseKeep)
	}
}

func (r *run) sendNullBeats() {
	if r.has("tkeep") && (r.longest > 1 || !r.has("tlast")) {
		r.introduce(withNullBeats)
	}
}

func (r *run) sendEmptyPackets() {
	if r.has("tkeep") && r.has("tlast") && r.headerBits() == 0 {
		r.introduce(withoutBytes)
	}
}

func (r *run) varyStrobe() {
	if r.has("tstrb") {
		r.introduce(withSparseStrobe)
	}
}

// varyBits goes on until each bit has had both values, in each place and from each input.
func (r *run) varyBits() {
	var lacking uint64
	done := func() bool {
		lacking = 0
		for input, unseen := range r.coverage.unseen {
			if unseen.count > 0 && len(r.reach[input]) > 0 {
				lacking |= 1 << input
			}
		}
		return lacking == 0
	}
	anywhere := r.anywhere(r.exactly(3))
	next := func(input int, now int64) *packet { return only(lacking, anywhere)(input, now) }
	if !done() {
		r.driveUntil(done, goalBudget, next, calm)
	}
}

// varyLengths sends every length up to defaultLongest, shortest first, so that a design's
// limit shows. Then each input sends the lengths at which counters wrap, and the longest.
func (r *run) varyLengths() {
	pairs := r.pairs()
	s, turn := make(script, r.In.Ports), 0
	add := func(length int) {
		p := pairs[turn%len(pairs)]
		turn++
		s.add(p.input, func() *packet { return r.stimulus.newPacket(p.input, p.output, length) })
	}
	var wraps []int
	for length := r.Grain(); length <= r.longest; length += r.Grain() {
		if nearPowerOfTwo(length) || length >= r.longest-1 {
			wraps = append(wraps, length)
		} else if length > defaultLongest {
			continue
		}
		add(length)
	}
	r.goals.want(goalLengths, turn)
	r.perform(s, calm)

	for _, length := range wraps {
		if length <= defaultLongest || length == r.longest {
			for range max(r.In.Ports, r.Out.Ports) {
				add(length)
			}
		}
	}
	r.perform(s, rough(&r.draws, briefStall/2))
}

func nearPowerOfTwo(n int) bool {
	isPower := func(n int) bool { return n > 0 && n&(n-1) == 0 }
	return isPower(n-1) || isPower(n) || isPower(n+1)
}

// soak mixes everything at random, for a time that grows with the scenario's.
func (r *run) soak() {
	const usual = 100_000
	cycles := r.workload.End()
	if !r.workload.whole {
		cycles = max(cycles, min(4*cycles, usual))
	}
	reported := int64(0)
	for start := r.now; r.now-start < cycles && r.going(); {
		r.anyClocks()
		longest := 1500
		if r.now-start > usual { // drains are dear, and there have been enough
			longest = int(min(32_000, start+cycles-r.now))
		}
		r.driveFor(100+r.draws.Below(longest), r.anyTraffic(), r.anyTiming())
		r.drainInto(r.draws.OneIn(4))
		done := min(r.now-start, cycles) * 1024 / cycles * r.workload.End() / 2048
		r.progress(done - reported)
		reported = done
	}
}

// anyTraffic draws who sends, where to, how much and how often.
func (r *run) anyTraffic() sender {
	longest := min(r.longest, 4*defaultLongest)
	length := choose(r, r.exactly(1), r.upTo(2), r.upTo(shortBeats), r.exactly(1+r.draws.Below(16)), r.upTo(32),
		r.mostlyShort(longest), r.mostlyShort(longest))
	next := choose(r, r.anywhere(length), r.anywhere(length), r.anywhere(length), r.apart(length),
		r.towards(r.draws.Below(r.Out.Ports), length))
	next = choose(r, next, next, next, r.sparsely(1+r.draws.Below(8*r.In.Ports), next),
		together(int64(8+r.draws.Below(16*r.In.Ports)), next))
	some := r.draws.Uint64()&hwmodel.Mask(r.In.Ports) | 1<<r.draws.Below(r.In.Ports)
	return only(choose(r, all, all, some), next)
}

func (r *run) anyTiming() timing {
	brief, long := rough(&r.draws, briefStall), rough(&r.draws, longestSpell)
	return choose(r, calm, hesitant(&r.draws), pausing(&r.draws, r.draws.Uint64()), brief, brief, long, long)
}

// choose draws one of the options.
func choose[T any](r *run, options ...T) T { return options[r.draws.Below(len(options))] }

// rest leaves the design idle for long, in which nothing may leave it, and then uses it again.
func (r *run) rest() {
	r.driveFor(longestHold, nobody, calm)
	r.driveFor(200, r.anywhere(r.upTo(shortBeats)), calm)
	r.drain()
	r.driveFor(200, nobody, calm)
}
