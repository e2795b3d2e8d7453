package property

import (
	"fmt"
	"math"
	"math/bits"

	"hwsim/cosim"
	"hwsim/hwmodel"
)

// contest is some rivals that ask for one port: inputs for an output, or an input for outputs.
type contest struct {
	byInputs bool
	port     int
	rivals   hwmodel.Set
}

// contestOf returns the one that some requests make up, or one without rivals.
func contestOf(request pairs) (c contest) {
	var inputs, outputs hwmodel.Set
	for input, asked := range request {
		outputs |= asked
		if asked != 0 {
			inputs |= hwmodel.Only(input)
		}
	}
	switch {
	case inputs.Rest() == 0 && outputs.Rest() != 0:
		return contest{false, inputs.First(), outputs}
	case inputs.Rest() != 0 && outputs.Rest() == 0:
		return contest{true, outputs.First(), inputs}
	}
	return c
}

// pair returns the one that a rival asks for.
func (c contest) pair(rival int) (input, output int) {
	if c.byInputs {
		return rival, c.port
	}
	return c.port, rival
}

func (c contest) size() int { return bits.OnesCount64(uint64(c.rivals)) }

// possible returns how many rivals there could be.
func (a *Arbiter) possible(c contest) int {
	if c.byInputs {
		return a.Inputs
	}
	return a.Outputs
}

// roundOf returns the grants in which each rival is due its weight.
func (a *Arbiter) roundOf(c contest) (grants int64) {
	for rival := range c.rivals.All() {
		grants += int64(a.Weight(rival))
	}
	return grants
}

// Shares are judged after firstRounds of a contest, and again whenever it has lasted four times as long.
// They are fair once they are within the tolerance, and unfair once chance cannot explain their excess.
const (
	firstRounds, lastRounds = 16, 16 << 14

	tolerance  = 0.02
	deviations = 6
)

// shares counts the grants of a contest, for as long as it is steady.
type shares struct {
	*Arbiter
	contest
	won         [hwmodel.MaxPorts]int64
	total, next int64 // grants so far, and at the next judgement
	warming     int64 // cycles that are not yet counted, in which the last contest may still show
	settled     bool  // the last judgement has found them fair
}

func (s *shares) add(d *decision) *breach {
	if !d.steady || !d.taken {
		s.contest, s.total, s.settled = contestOf(d.request), 0, false
		s.warming = s.roundOf(s.contest)
		s.next = firstRounds * s.warming
		clear(s.won[:max(s.Inputs, s.Outputs)])
	}
	s.warming--
	if !d.taken || s.rivals == 0 || s.warming >= 0 {
		return nil
	}
	for input, granted := range d.grant {
		for rival := range (granted & d.request[input]).All() {
			if s.byInputs {
				rival = input
			}
			s.won[rival]++
			s.total++
		}
	}
	if s.total < s.next {
		return nil
	}
	s.next *= 4
	return s.judge()
}

// extremes returns the rivals that have won most and least for their weights.
func (s *shares) extremes() (most, least int) {
	most, least = s.rivals.First(), s.rivals.First()
	for rival := range s.rivals.All() {
		if s.rounds(rival) > s.rounds(most) {
			most = rival
		}
		if s.rounds(rival) < s.rounds(least) {
			least = rival
		}
	}
	return most, least
}

func (s *shares) rounds(rival int) float64 { return float64(s.won[rival]) / float64(s.Weight(rival)) }

func (s *shares) judge() *breach {
	richest, poorest := s.extremes()
	most, least := s.rounds(richest), s.rounds(poorest)
	ratio := s.Ratio(s.size(), s.possible(s.contest))
	excess := most - ratio*(1+tolerance)*least
	s.settled = excess <= 0 || s.total >= lastRounds*s.roundOf(s.contest)

	// A lottery strays by chance, and a policy with long turns by as much as a wait may last.
	chance := deviations * math.Sqrt(most+ratio*ratio*least)
	if excess <= max(chance, ratio*float64(s.LongestWait())) {
		return nil
	}
	found := s.broken(Shares, "%s", s.split())
	if found != nil {
		found.message += fmt.Sprintf(": %d gets %.2f times as much as %d", richest, most/least, poorest)
		if s.Weights != nil {
			found.message += " for its weight"
		}
		found.message += fmt.Sprintf(", and may get %g", ratio)
	}
	return found
}

// split returns the shares so far.
func (s *shares) split() cosim.Split {
	split := cosim.Split{Of: "the grants"}
	if s.byInputs {
		split.Of = fmt.Sprint("output ", s.port)
	} else if s.IsMatcher() {
		split.Of = fmt.Sprint("input ", s.port)
	}
	for rival := range s.rivals.All() {
		split.Among = append(split.Among, rival)
		split.Shares = append(split.Shares, float64(s.won[rival])/float64(s.total))
	}
	richest, poorest := s.extremes()
	split.Ratio = s.rounds(richest) / s.rounds(poorest)
	return split
}
