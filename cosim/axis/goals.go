package axis

import (
	"maps"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
)

// The goals, besides those that are named after the stimulus that may be waived.
const (
	goalPairs        = "pairs"
	goalBitValues    = "bit_values"
	goalLengths      = "lengths"
	goalLongest      = "longest_packets"
	goalUnroutable   = "unroutable"
	goalFills        = "fills"
	goalLaps         = "laps_when_full"
	goalDeepest      = "beats_held"
	goalOverloads    = "overloads"
	goalContests     = "contests"
	goalResetsIdle   = "resets_when_idle"
	goalResetsInside = "resets_in_packets"
	goalResetsDeep   = "resets_in_longest"
	goalResetsFull   = "resets_when_full"
	goalShortResets  = "shortest_resets"
	goalCredits      = "credits_spent"
	goalBlockedLanes = "blocked_lanes"
	goalClocks       = "clock_ratios"
)

// traitGoals names the goal that a packet with a trait counts towards.
var traitGoals = [traitCount]string{
	zeros: "zeros", ones: "ones", repeats: "repeats", patterns: "single_bits",
	withSparseKeep: sparseKeep, withNullBeats: nullBeats, withSparseStrobe: sparseStrobe, withUserByBeat: userByBeat,
	withoutBytes: emptyPackets, unroutable: goalUnroutable, multicast: "multicasts",
	marked: "dropped_marked", oversize: "dropped_too_long", overflowed: "dropped_when_full",
}

// goal counts how often something was seen at the design's ports.
type goal struct{ count, wanted int64 }

func (g *goal) met() bool { return g.count >= g.wanted }

// goals holds those of a check, by name.
type goals map[string]*goal

// want raises a goal by a count, and returns it.
func (gs goals) want(name string, count int) *goal {
	if gs[name] == nil {
		gs[name] = &goal{}
	}
	gs[name].wanted += int64(count)
	return gs[name]
}

// get returns a goal, which is met from the start unless somebody wants more.
func (gs goals) get(name string) *goal { return gs.want(name, 0) }

// attempt raises a goal by one, and counts that if it was reached.
func (gs goals) attempt(name string, reached bool) {
	g := gs.want(name, 1)
	if reached {
		g.count++
	}
}

// report returns the counts above 0, and the goals that are not met.
func (gs goals) report() (reached map[string]int64, notReached []string) {
	reached = map[string]int64{}
	for _, name := range slices.Sorted(maps.Keys(gs)) {
		if gs[name].count > 0 {
			reached[name] = gs[name].count
		}
		if !gs[name].met() {
			notReached = append(notReached, name)
		}
	}
	return reached, notReached
}

// coverage counts what the packets that went through the design had.
type coverage struct {
	*format
	byTrait                            [traitCount]*goal
	pairs, lengths, longest, bitValues *goal

	joined      []uint64 // for each output, the inputs that a packet has come from
	lengthsSeen []bool
	unseen      []unseenBits // by input
}

// unseenBits holds the bits that have yet to be 0, and to be 1, in a first, a middle and a last beat.
type unseenBits struct {
	count  int
	places [3][2]pins.Frame
}

// newCoverage wants packets of up to so many beats, with both values of some bits of a first beat,
// and of any other.
func newCoverage(st *stimulus, gs goals, longest int, varied [2]pins.Frame) *coverage {
	c := &coverage{
		format: st.format, pairs: gs.get(goalPairs), lengths: gs.get(goalLengths),
		longest: &goal{}, bitValues: gs.get(goalBitValues),
		joined: make([]uint64, st.Out.Ports), lengthsSeen: make([]bool, longest+1),
		unseen: make([]unseenBits, st.In.Ports),
	}
	if longest > 1 {
		c.longest = gs.want(goalLongest, 1)
	}
	for t, name := range traitGoals {
		c.byTrait[t] = gs.get(name)
	}
	for input := range c.unseen {
		u := &c.unseen[input]
		if st.outputsOf[input] == 0 {
			continue
		}
		for place := range min(longest, len(u.places)) {
			wanted := varied[min(place, 1)]
			u.places[place] = [2]pins.Frame{slices.Clone(wanted), slices.Clone(wanted)}
			for _, word := range wanted {
				u.count += 2 * bits.OnesCount64(word)
			}
		}
		c.bitValues.wanted += int64(u.count)
	}
	return c
}

// add counts a packet that the design is done with.
func (c *coverage) add(p *packet) {
	for t := range members(uint64(p.traits)) {
		c.byTrait[t].count++
	}
	if p.to == Dropped {
		return
	}
	if c.joined[p.to]>>p.from&1 == 0 {
		c.joined[p.to] |= 1 << p.from
		c.pairs.count++
	}
	if length := p.length(); length < len(c.lengthsSeen) && !c.lengthsSeen[length] {
		c.lengthsSeen[length] = true
		c.lengths.count++
	}
	if p.length() >= len(c.lengthsSeen)-1 {
		c.longest.count++
	}
	if u := &c.unseen[p.from]; u.count > 0 {
		c.addBits(u, p)
	}
}

func (c *coverage) addBits(u *unseenBits, p *packet) {
	const first, last, middle = 0, 1, 2
	for index := range p.length() {
		place := middle
		if index == 0 {
			place = first
		} else if index == p.length()-1 {
			place = last
		}
		if unseen := u.places[place]; unseen[0] != nil {
			seen := c.strike(unseen, p.beats.At(index))
			u.count -= seen
			c.bitValues.count += int64(seen)
		}
	}
}

// strike takes the values of a beat off those that are unseen, as far as the scoreboard is sure to
// compare them. It returns how many there were.
func (c *coverage) strike(unseen [2]pins.Frame, beat pins.Frame) (count int) {
	from, to := 0, len(beat)
	if c.isNull(beat) {
		from, to = c.keep.fromWord, c.keep.toWord
	} else if !c.isFull(beat) {
		from = c.data.toWord
	}
	for i := from; i < to; i++ {
		count += bits.OnesCount64(unseen[0][i]&^beat[i]) + bits.OnesCount64(unseen[1][i]&beat[i])
		unseen[0][i] &= beat[i]
		unseen[1][i] &^= beat[i]
	}
	return count
}
