package fabric

import (
	"context"

	"hwsim/fault"
)

// Run advances the fabric to its end, unless the context ends first.
// It calls progress, if not nil, with the cycles done since the last call.
func (f *Fabric) Run(ctx context.Context, progress func(cycles int64)) error {
	told := f.Now()
	for {
		more, err := f.Advance(f.Moment())
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			return fault.Wrong.Errorf("%w", err)
		}
		if progress != nil && f.Now() > told {
			progress(f.Now() - told)
			told = f.Now()
		}
		if !more {
			return nil
		}
	}
}
