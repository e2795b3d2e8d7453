package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"hwsim/fault"
)

func numbered(count int) (tasks []Task) {
	for i := range count {
		tasks = append(tasks, Task{i, fmt.Sprint("key", i), 10})
	}
	return tasks
}

func TestOnlyWhatFailedIsDoneAgain(t *testing.T) {
	var calls, cycles atomic.Int64
	b := &Batch{Folder: t.TempDir(), Jobs: 3, Progress: func(n int64) { cycles.Add(n) }}
	b.Do = func(_ context.Context, task Task, progress func(int64)) (any, error) {
		calls.Add(1)
		progress(int64(4 * task.Index))
		switch task.Index {
		case 1:
			panic("planted")
		case 2:
			return nil, fault.BadInput.Errorf("planted")
		}
		return task.Index, nil
	}
	for _, wantCalls := range []int64{5, 2} {
		var got []string
		err := b.Run(t.Context(), append(numbered(5), numbered(1)...), func(_ Task, o *Outcome) bool {
			got = append(got, fmt.Sprintf("%s/%d", o.Value, o.Kind))
			return true
		})
		if want := []string{"0/0", "null/1", "null/2", "3/0", "4/0", "0/0"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
		if calls, cycles := calls.Swap(0), cycles.Swap(0); calls != wantCalls || cycles != 60 {
			t.Errorf("%d calls and %d cycles, want %d and 60", calls, cycles, wantCalls)
		}
	}
}

func TestAnInterruptedTaskHasNoOutcome(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b := &Batch{Folder: t.TempDir(), Do: func(_ context.Context, task Task, _ func(int64)) (any, error) {
		if task.Index == 1 {
			cancel()
		}
		return "passed, as far as it got", nil
	}}
	taken := 0
	err := b.Run(ctx, numbered(3), func(Task, *Outcome) bool {
		taken++
		return true
	})
	if stored := b.Store().keys(); !errors.Is(err, context.Canceled) || taken != 1 || len(stored) != 1 {
		t.Errorf("got %v, with %d taken and %v stored", err, taken, stored)
	}
}
