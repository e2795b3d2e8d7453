// Package parallel spreads work over cores.
package parallel

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Map starts work on the items in their order, that many at a time, and returns
// the results in that order. The first error ends it.
func Map[T, R any](ctx context.Context, jobs int, items []T, work func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(jobs, 1))
	for i := 0; i < len(items) && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			if running.Err() == nil {
				results[i], err = work(running, items[i])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, context.Cause(ctx)
}
