package property

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// stimulus plays the parts of a check. Its fields are the bench's inputs, which keep their values.
type stimulus struct {
	*run
	random.Stream
	cycles int64 // of random requests

	asked                  pairs
	inReset, stays, refuse bool

	inputs pins.Bus
	frame  pins.Frame
}

func newStimulus(r *run, s *scenario.Scenario) *stimulus {
	const leastCycles = 20_000
	inputs := r.Spec().Inputs
	return &stimulus{
		run: r, Stream: random.New(uint64(s.Seed)), cycles: max(s.End(), leastCycles),
		asked: make(pairs, r.Inputs), inputs: inputs, frame: inputs.Frames(1).Words,
	}
}

// play runs the parts. One that is the first to bring a kind of stimulus names it, so that a failure there can.
func (s *stimulus) play() {
	s.stays = true
	for _, part := range []struct {
		play     func()
		newcomer string
	}{
		{play: s.askAlone},
		{play: s.askAtRandom},
		{s.withdraw, Withdrawals},
		{play: s.askEveryWay},
		{play: s.measureShares},
		{play: s.besiege},
		{play: s.hold},
		{s.resetUnderRequests, resets},
	} {
		if s.err == nil && !s.Waives(part.newcomer) {
			s.newcomer = part.newcomer
			part.play()
			s.sync()
		}
	}
}

// step sends the inputs for so many cycles.
func (s *stimulus) step(cycles int64) {
	rst, request, stay, advance, seed := &s.inputs[0], &s.inputs[1], &s.inputs[2], &s.inputs[3], &s.inputs[4]
	s.frame[rst.Word], s.frame[stay.Word], s.frame[advance.Word] = bit(s.inReset), bit(s.stays), bit(!s.refuse)
	s.frame[seed.Word] = s.Uint64() & hwmodel.Mask(seed.Bits)
	for input, outputs := range s.asked {
		s.frame.Put(request.At(input), request.Bits, uint64(outputs))
	}
	for ; cycles > 0 && s.err == nil; cycles-- {
		s.send(s.frame)
	}
}

func bit(high bool) uint64 {
	if high {
		return 1
	}
	return 0
}

// budget scales the cycles of a part down for matchers, whose cycles cost more.
func (s *stimulus) budget(cycles int64) int64 { return cycles / int64(1+s.Inputs*s.Inputs/16) }

// draw fills in requests, of which each is half as likely for each of the halvings.
func (s *stimulus) draw(asked pairs, halvings int) {
	for input := range asked {
		asked[input] = hwmodel.Set(hwmodel.Mask(s.Outputs))
		for range halvings {
			asked[input] &= hwmodel.Set(s.Uint64())
		}
	}
}

// anyHalvings gives densities from all requests to about one.
func (s *stimulus) anyHalvings() int { return s.Below(bits.Len(uint(s.Inputs*s.Outputs)) + 1) }

// rest asks for nothing, until whatever still waits has been served.
func (s *stimulus) rest() {
	clear(s.asked)
	s.refuse = false
	s.step(int64(s.Latency + 2))
}

func (s *stimulus) askAlone() {
	cycles := int64(s.Latency + 2)
	if s.Waives(Idle) {
		cycles += longestSilence + 2
	}
	for pair := range s.Inputs * s.Outputs {
		s.rest()
		s.asked[pair/s.Outputs] = hwmodel.Only(pair % s.Outputs)
		s.step(cycles)
	}
}

// spell sends requests of one density, fresh in each cycle or held, and refuses none, half or most of the grants.
func (s *stimulus) spell(cycles int) {
	halvings, held, accepts := s.anyHalvings(), s.OneIn(3), 1<<s.Below(3)
	for cycle := range cycles {
		if cycle == 0 || !held {
			s.draw(s.asked, halvings)
		}
		s.refuse = !s.OneIn(accepts)
		s.step(1)
	}
}

// longestSpell bounds those of random requests.
const longestSpell = 100

func (s *stimulus) askAtRandom() {
	for range s.cycles / longestSpell {
		s.spell(1 + s.Below(longestSpell))
	}
}

func (s *stimulus) withdraw() {
	s.stays = false
	s.askAtRandom()
}

// askEveryWay sends each pattern of requests, if they are few: to a small arbiter, after each lone winner.
func (s *stimulus) askEveryWay() {
	const mostPairs, mostWinners = 16, 10
	size := s.Inputs * s.Outputs
	if size > mostPairs || s.Waives(Withdrawals) {
		return
	}
	winners := 1
	if size <= mostWinners {
		winners = size
	}
	ask := func(pattern int) {
		for input := range s.asked {
			s.asked[input] = hwmodel.Set(uint64(pattern>>(input*s.Outputs)) & hwmodel.Mask(s.Outputs))
		}
		s.step(1)
	}
	s.refuse = false
	for pattern := range 1 << size {
		for winner := range winners {
			ask(1 << ((pattern + winner) % size))
			ask(pattern)
		}
	}
	s.reached["patterns"] = 1 << size
}

// besiege tries to starve a request that stays up. The others, and the refusals, repeat a short sequence,
// which may fall in step with the design's own.
func (s *stimulus) besiege() {
	const cycles, leastSieges, mostSieges = 1_000_000, 4, 500
	if s.Waives(Starvation) {
		return
	}
	var sieges int64
	for spent := int64(0); s.err == nil && sieges < mostSieges; sieges++ {
		if sieges >= leastSieges && spent > s.budget(cycles) {
			break
		}
		spent += s.siege(s.drawSequence(sieges == 0))
	}
	s.note("sieges", sieges)
}

// turn is a cycle of a siege.
type turn struct {
	asked  pairs
	refuse bool
}

// drawSequence returns one in which a request is always up, and the first grant is taken.
func (s *stimulus) drawSequence(allAsk bool) []turn {
	periods := []int{1, 2, 2, 3, 4, 1 + s.Below(2*s.Outputs), s.Outputs}
	sequence := make([]turn, periods[s.Below(len(periods))])
	input, output := s.Below(s.Inputs), s.Below(s.Outputs)
	halvings, refuses := s.anyHalvings(), s.Advances && s.OneIn(2)
	if allAsk {
		sequence, halvings = sequence[:1], 0
	}
	for i := range sequence {
		sequence[i] = turn{make(pairs, s.Inputs), refuses && i > 0 && s.OneIn(2)}
		s.draw(sequence[i].asked, halvings)
		sequence[i].asked[input] |= hwmodel.Only(output)
	}
	return sequence
}

// siege repeats a sequence until it has offered to take more grants than a wait may last. It returns the cycles.
func (s *stimulus) siege(sequence []turn) (cycles int64) {
	s.stays = s.IsMatcher() || s.OneIn(4)
	for taken := int64(0); taken <= s.LongestWait()+int64(s.round()+s.Latency) && s.err == nil; cycles++ {
		turn := sequence[cycles%int64(len(sequence))]
		copy(s.asked, turn.asked)
		s.refuse = turn.refuse
		s.step(1)
		taken += int64(bit(!turn.refuse))
	}
	return cycles
}

// hold stays idle, refuses, and asks for all, each for longer than a counter inside the design may expect.
func (s *stimulus) hold() {
	const long, past16Bits = 5000, 70_000
	s.rest()
	s.step(long)
	s.draw(s.asked, 0)
	s.refuse = true
	s.step(long)
	s.refuse = false
	s.step(max(s.budget(past16Bits), long))
	s.askAtRandom()
}

func (s *stimulus) resetUnderRequests() {
	const count = 200
	for range count {
		s.stays = s.OneIn(2)
		s.inReset = true
		s.spell(1 + s.Below(2))
		s.inReset = false
		s.spell(s.Latency + 1 + s.Below(longestSpell))
	}
}
