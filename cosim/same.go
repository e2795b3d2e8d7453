package cosim

import (
	"context"
	"errors"
	"hash/maphash"
	"reflect"

	"hwsim/cosim/unit"
	"hwsim/scenario"
)

// SameCheck tells whether two scenarios give the same unit the same stimulus, so that checking one checks the other.
// It is false if either cannot be played.
func SameCheck(ctx context.Context, a, b *scenario.Scenario) bool {
	first, errA := unit.For(a)
	second, errB := unit.For(b)
	if errA != nil || errB != nil || a.Seed != b.Seed || !reflect.DeepEqual(first.Spec, second.Spec) {
		return false
	}
	const glance = 4096 // cycles, within which most stimuli that differ do so
	seed := maphash.MakeSeed()
	for _, cycles := range []int64{glance, scenario.MaxCycles} {
		one, errA := hashStimulus(ctx, a, first, cycles, seed)
		other, errB := hashStimulus(ctx, b, second, cycles, seed)
		if errA != nil || errB != nil || one != other {
			return false
		}
	}
	return true
}

// hashStimulus covers at most that many cycles.
func hashStimulus(
	ctx context.Context, s *scenario.Scenario, instance *unit.Instance, cycles int64, seed maphash.Seed,
) (uint64, error) {
	s, err := Checker{}.coverTraces(ctx, s, instance)
	if err != nil {
		return 0, err
	}
	var hash maphash.Hash
	hash.SetSeed(seed)
	_, err = Checker{}.fresh(ctx, s, instance, unwatched, func(_ context.Context, b *batch) {
		if left := cycles - b.first; left <= int64(b.in.Len()) {
			b.cut(int(left), errRecorded)
		}
		_, _ = hash.Write(b.in.Bytes()) // it never fails
	})
	if errors.Is(err, errRecorded) {
		err = nil
	}
	return hash.Sum64(), err
}
