package hwmodel

import (
	"slices"
	"testing"

	"hwsim/hwmodel/random"
)

// someSets returns every run of members, and random sets from full to sparse.
func someSets() (sets []Set) {
	for first := range MaxPorts {
		for end := first + 1; end <= MaxPorts; end++ {
			sets = append(sets, Set(Mask(end)&^Mask(first)))
		}
	}
	draws := random.New(1)
	for i := range 500 {
		set := everything
		for range i % 6 {
			set &= Set(draws.Uint64())
		}
		sets = append(sets, set|Only(draws.Below(MaxPorts)))
	}
	return sets
}

// scan lists a set's members by trying every bit, round from start.
func scan(set Set, start int) (members []int) {
	for step := range MaxPorts {
		if n := (start + step) % MaxPorts; set>>n&1 != 0 {
			members = append(members, n)
		}
	}
	return members
}

func TestSetsAgreeWithAScan(t *testing.T) {
	for i, set := range someSets() {
		members := scan(set, 0)
		if got := slices.Collect(set.All()); !slices.Equal(got, members) || set.Len() != len(members) {
			t.Fatalf("%#x has the %d members %v, want %v", set, set.Len(), got, members)
		}
		for n, want := range members {
			if got := set.nth(n); got != want {
				t.Fatalf("member %d of %#x is %d, want %d", n, set, got, want)
			}
		}
		start := i % (MaxPorts + 1) // an arbiter's pointer may be just past the last port
		round := scan(set, start)
		if got := slices.Collect(set.allFrom(start)); !slices.Equal(got, round) || set.FirstFrom(start) != round[0] {
			t.Fatalf("from %d, %#x begins at %d and runs %v, want %v", start, set, set.FirstFrom(start), got, round)
		}
	}
}
