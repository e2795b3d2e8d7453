package axis

import (
	"math/bits"
	"slices"
)

// chooseReach settles which inputs send to which outputs from now on: all to all, or as the scenario did.
func (r *run) chooseReach(played []uint64) {
	r.senders, r.reach = played, make([][]int, r.In.Ports)
	for output := range r.senders {
		if !r.waives(allPairs) {
			r.senders[output] = r.mayReach(output)
		}
		for input := range members(r.senders[output]) {
			r.reach[input] = append(r.reach[input], output)
		}
	}
}

// mayReach returns the inputs from which the design takes packets for an output.
func (r *run) mayReach(output int) (inputs uint64) {
	for input := range r.In.Ports {
		if r.reaches(input, output) {
			inputs |= 1 << input
		}
	}
	return inputs
}

// pair is an input and an output.
type pair struct{ input, output int }

// pairs returns those that carry packets. The first few name every port between them.
func (r *run) pairs() (pairs []pair) {
	inputs, outputs := r.In.Ports, r.Out.Ports
	for offset := range min(inputs, outputs) {
		for i := range max(inputs, outputs) {
			p := pair{i, (i + offset) % outputs}
			if outputs > inputs {
				p = pair{(i + offset) % inputs, i}
			}
			if r.senders[p.output]>>p.input&1 != 0 {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

// lengths gives the beats of each packet in turn.
type lengths func() int

func (r *run) exactly(beats int) lengths { return func() int { return min(beats, r.longest) } }

func (r *run) upTo(beats int) lengths {
	return func() int { return 1 + r.draws.Below(min(beats, r.longest)) }
}

// mostlyShort draws from every scale up to so many beats, the smaller ones more often.
func (r *run) mostlyShort(beats int) lengths {
	return func() int {
		scale := 2 << bits.TrailingZeros64(r.draws.Uint64()|1<<12)
		return 1 + r.draws.Below(min(scale*scale/2, beats, r.longest))
	}
}

// shortBeats is the length of the packets that parts use where length is beside the point.
const shortBeats = 6

// anywhere has each input send without rest, to outputs at random.
func (r *run) anywhere(length lengths) sender {
	return func(input int, _ int64) *packet {
		reach := r.reach[input]
		if len(reach) == 0 {
			return nil
		}
		return r.stimulus.anyPacket(input, reach, length())
	}
}

// towards has each input send without rest to one output.
func (r *run) towards(output int, length lengths) sender {
	return func(input int, _ int64) *packet {
		if r.senders[output]>>input&1 == 0 {
			return nil
		}
		return r.stimulus.newPacket(input, output, length())
	}
}

// towardsLink has each input send without rest to its own lane of an output link.
func (r *run) towardsLink(link int, length lengths) sender {
	return func(input int, now int64) *packet { return r.towards(r.onLaneOf(input, link), length)(input, now) }
}

// apart has each input send without rest to an output of its own, as far as there are enough.
func (r *run) apart(length lengths) sender {
	offset := r.draws.Below(r.Links(r.Out)) * r.channels()
	return func(input int, now int64) *packet {
		return r.towards((input+offset)%r.Out.Ports, length)(input, now)
	}
}

// oneEach gives as many of some outputs as it can an input of their own, and returns those.
func (r *run) oneEach(outputs uint64, length lengths) (next sender, fed uint64) {
	senders := slices.Repeat([]sender{nobody}, r.In.Ports)
	var busy uint64
	for _, p := range r.pairs() {
		if outputs&^fed>>p.output&1 != 0 && busy>>p.input&1 == 0 {
			senders[p.input] = r.towards(p.output, length)
			busy |= 1 << p.input
			fed |= 1 << p.output
		}
	}
	return func(input int, now int64) *packet { return senders[input](input, now) }, fed
}

// only keeps a sender to some inputs.
func only(inputs uint64, next sender) sender {
	return func(input int, now int64) *packet {
		if inputs>>input&1 == 0 {
			return nil
		}
		return next(input, now)
	}
}

// except has one input follow another sender.
func except(odd int, its, others sender) sender {
	return func(input int, now int64) *packet {
		if input == odd {
			return its(input, now)
		}
		return others(input, now)
	}
}

// sparsely has an input wait so many cycles between packets, on average.
func (r *run) sparsely(cycles int, next sender) sender {
	return func(input int, now int64) *packet {
		if !r.draws.OneIn(cycles) {
			return nil
		}
		return next(input, now)
	}
}

// together has all inputs begin a packet in the same cycle, once in so many.
func together(cycles int64, next sender) sender {
	return func(input int, now int64) *packet {
		if now%cycles != 0 {
			return nil
		}
		return next(input, now)
	}
}

// script holds packets to be made and sent, in order for each input.
type script [][]func() *packet

func (s script) add(input int, compose func() *packet) { s[input] = append(s[input], compose) }

func (s script) next(input int, _ int64) *packet {
	if len(s[input]) == 0 {
		return nil
	}
	p := s[input][0]()
	s[input] = s[input][1:]
	return p
}

// amid has each input send its part of the script, and otherwise follow a sender.
func (s script) amid(traffic sender) sender {
	return func(input int, now int64) *packet {
		if first := s.next(input, now); first != nil {
			return first
		}
		return traffic(input, now)
	}
}

// perform sends all of a script, and waits for it to arrive.
func (r *run) perform(s script, t timing) {
	unsent := func(packets []func() *packet) bool { return len(packets) > 0 }
	r.driveUntil(func() bool { return r.allTaken() && !slices.ContainsFunc(s, unsent) }, unlimited, s.next, t)
	r.drain()
}

// following has a packet's input send the shortest ones the same way, without rest.
func (s *stimulus) following(p *packet) sender {
	return only(1<<p.from, func(int, int64) *packet { return s.newPacket(p.from, p.to, 1) })
}
