package parallel

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAwaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if got, err := Await(ctx, func() (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	_, err := Await(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 7, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestItemsThatComeBackFromAsideWaitForACore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var busy atomic.Int32
		start := time.Now()
		_, err := Map(t.Context(), 2, make([]int, 10), func(ctx context.Context, _ int) (int, error) {
			err := Aside(ctx, func() error {
				time.Sleep(time.Minute)
				return nil
			})
			if busy.Add(1) > 2 {
				t.Error("more than two at a time")
			}
			time.Sleep(time.Second)
			busy.Add(-1)
			return 0, err
		})
		if took := time.Since(start); err != nil || took != time.Minute+5*time.Second {
			t.Errorf("it takes %v: %v", took, err)
		}
	})
}

func TestNothingStartsAfterAnError(t *testing.T) {
	planted, started := errors.New("planted"), 0
	_, err := Map(t.Context(), 1, make([]int, 10), func(context.Context, int) (int, error) {
		started++
		return 0, planted
	})
	if err != planted || started != 1 {
		t.Errorf("%d started: %v", started, err)
	}
}
