package regress

import (
	"context"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/scenario"
)

// checkEffects refuses an axis whose values all give the same check, since their passes would claim more than was
// tried. The points are in the order of scenario.Combine.
func checkEffects(ctx context.Context, axes []scenario.Axis, points []*scenario.Scenario) error {
	stride := len(points)
	for _, axis := range axes {
		values := len(axis.Values)
		stride /= values
		matters := values == 1
		for i := 0; i < len(points) && !matters; i++ {
			value := i / stride % values
			matters = value > 0 && !cosim.SameCheck(ctx, points[i-value*stride], points[i])
		}
		if !matters {
			const text = "--vary %s: all its values give unit %s the same parameters and the same stimulus"
			return fault.BadInput.Errorf(text, axis.Key, points[0].Unit)
		}
	}
	return nil
}
