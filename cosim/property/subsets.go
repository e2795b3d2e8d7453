package property

import "hwsim/hwmodel"

// measureShares holds a contest for each subset of rivals, or for a sample if there are too many.
func (s *stimulus) measureShares() {
	const cycles = 40_000_000
	if s.Waives(Shares) {
		return
	}
	contests, complete := s.contests()
	var settled int64
	s.stays, s.refuse = false, false
	for end := s.cycle + s.budget(cycles); s.err == nil && s.cycle < end && settled < int64(len(contests)); {
		if !s.settle(contests[settled], s.leastRounds(len(contests)), end) {
			break
		}
		settled++
		if split := s.shares.split(); s.leastFair == nil || split.Ratio > s.leastFair.Ratio {
			s.leastFair = &split
		}
	}
	s.note("subsets", settled)
	if !complete || settled < int64(len(contests)) {
		s.notReached = append(s.notReached, "every subset")
	}
}

// leastRounds returns the length of each contest: the fewer they are, the smaller a bias that it shows.
func (s *stimulus) leastRounds(contests int) int64 {
	const roundsInAll, most = 1 << 18, firstRounds << 6
	rounds := int64(most)
	for rounds > firstRounds && rounds*int64(contests) > s.budget(roundsInAll) {
		rounds /= 4
	}
	return rounds
}

// settle holds a contest until its shares are found fair, which it tells, or until a cycle.
func (s *stimulus) settle(c contest, rounds, end int64) bool {
	clear(s.asked)
	for rival := range c.rivals.All() {
		input, output := c.pair(rival)
		s.asked[input] |= hwmodel.Only(output)
	}
	s.step((1+rounds)*s.roundOf(c) + int64(s.Latency))
	s.sync()
	for s.err == nil && s.cycle < end {
		if s.shares.contest == c && s.shares.settled {
			return true
		}
		s.step(max(s.shares.next-s.shares.total, 1))
		s.sync()
	}
	return false
}

// contests lists those for each port, and tells whether they are all that there can be.
func (s *stimulus) contests() (list []contest, complete bool) {
	ports := []contest{{}}
	mostRivals, samples := 16, 4000
	if s.IsMatcher() {
		ports, mostRivals, samples = nil, 8, 1000/(s.Inputs+s.Outputs)
		for output := range s.Outputs {
			ports = append(ports, contest{byInputs: true, port: output})
		}
		for input := range s.Inputs {
			ports = append(ports, contest{port: input})
		}
	}
	complete = max(s.Inputs, s.Outputs) <= mostRivals
	for _, c := range ports {
		subsets := everySubset
		if !complete {
			subsets = func(rivals int) []hwmodel.Set { return s.sample(rivals, samples) }
		}
		for _, c.rivals = range subsets(s.possible(c)) {
			if c.rivals.Rest() != 0 {
				list = append(list, c)
			}
		}
	}
	return list, complete
}

// everySubset begins with the whole.
func everySubset(rivals int) (subsets []hwmodel.Set) {
	for subset := hwmodel.Mask(rivals); subset > 0; subset-- {
		subsets = append(subsets, hwmodel.Set(subset))
	}
	return subsets
}

// sample returns up to so many subsets: the whole; all but one; the lowest few; pairs; and others at random.
func (s *stimulus) sample(rivals, count int) []hwmodel.Set {
	whole := hwmodel.Set(hwmodel.Mask(rivals))
	subsets := []hwmodel.Set{whole}
	for rival := range rivals {
		subsets = append(subsets, whole&^hwmodel.Only(rival), hwmodel.Set(hwmodel.Mask(rival)))
	}
	for rival := range rivals {
		for other := range rival {
			subsets = append(subsets, hwmodel.Only(rival)|hwmodel.Only(other))
		}
	}
	for len(subsets) < count {
		half := whole & hwmodel.Set(s.Uint64())
		subsets = append(subsets, half, half&hwmodel.Set(s.Uint64()))
	}
	return subsets[:count]
}
