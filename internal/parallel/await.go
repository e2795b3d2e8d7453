package parallel

import "context"

// Await returns what work does, unless ctx ends first. The work then runs on unheeded, so it must change nothing.
func Await[R any](ctx context.Context, work func() (R, error)) (R, error) {
	var result, none R
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
