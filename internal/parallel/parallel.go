// Package parallel spreads work over cores.
package parallel

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// begunPerJob bounds the items that are begun and not done, most of which stand Aside.
const begunPerJob = 8

// Map starts work on the items in their order, that many at a time, and returns
// the results in that order. The first error ends it.
func Map[T, R any](ctx context.Context, jobs int, items []T, work func(context.Context, T) (R, error)) ([]R, error) {
	jobs = max(jobs, 1)
	results := make([]R, len(items))
	group, running := errgroup.WithContext(ctx)
	begun, cores := semaphore.NewWeighted(int64(begunPerJob*jobs)), semaphore.NewWeighted(int64(jobs))
	for i := 0; i < len(items) && begun.Acquire(running, 1) == nil && cores.Acquire(running, 1) == nil; i++ {
		group.Go(func() (err error) {
			t := &turn{cores: cores}
			results[i], err = work(context.WithValue(running, turnKey{}, t), items[i])
			if err == nil { // or nothing more is to start
				begun.Release(1)
				t.yield()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, context.Cause(ctx)
}

type turnKey struct{}

// turn is an item's hold on a core.
type turn struct {
	cores   *semaphore.Weighted
	yielded atomic.Bool
}

func (t *turn) yield() (held bool) {
	held = !t.yielded.Swap(true)
	if held {
		t.cores.Release(1)
	}
	return held
}

// Aside calls wait, which waits for what others are doing. If ctx is from Map, another item has the
// core meanwhile. The caller must hold nothing that items wait for other than in Aside.
func Aside(ctx context.Context, wait func() error) error {
	t, _ := ctx.Value(turnKey{}).(*turn)
	if t == nil || !t.yield() {
		return wait()
	}
	err := wait()
	if t.cores.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	t.yielded.Store(false)
	return err
}
