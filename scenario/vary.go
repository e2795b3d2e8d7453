package scenario

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"hwsim/internal/fault"
)

// MaxPoints bounds the scenarios that one command may derive from a file.
const MaxPoints = 100_000

// Vary expands axes of the form KEY=A,B,C or KEY=FROM:TO:STEP into every
// combination of overrides. With no axes there is one, and it is empty.
func Vary(axes []string) ([][]string, error) {
	points := [][]string{nil}
	var keys []string
	for _, axis := range axes {
		key, text, _ := strings.Cut(axis, "=")
		values, err := axisValues(text, MaxPoints/len(points))
		if err == nil && slices.Contains(keys, key) {
			err = errors.New("this key is varied twice")
		}
		if err != nil {
			return nil, fault.BadInput.Errorf("--vary %s: %w", axis, err)
		}
		keys = append(keys, key)
		var wider [][]string
		for _, point := range points {
			for _, value := range values {
				wider = append(wider, append(slices.Clip(point), key+"="+value))
			}
		}
		points = wider
	}
	return points, nil
}

// axisValues counts in exact fractions, so that 0.1:0.3:0.1 ends on 0.3.
func axisValues(text string, limit int) (values []string, err error) {
	bounds := strings.Split(text, ":")
	if len(bounds) == 1 && text != "" {
		values = strings.Split(text, ",")
	} else {
		var numbers []*big.Rat
		for _, bound := range bounds {
			if n, ok := new(big.Rat).SetString(strings.TrimSpace(bound)); ok && n.Num().BitLen() < 64 && n.Denom().BitLen() < 64 {
				numbers = append(numbers, n)
			}
		}
		if len(bounds) != 3 || len(numbers) != 3 || numbers[2].Sign() <= 0 || numbers[0].Cmp(numbers[1]) > 0 {
			return nil, errors.New("want KEY=A,B,C, or KEY=FROM:TO:STEP counting upwards")
		}
		for n := numbers[0]; n.Cmp(numbers[1]) <= 0 && len(values) <= limit; n.Add(n, numbers[2]) {
			values = append(values, strings.TrimSuffix(strings.TrimRight(n.FloatString(15), "0"), "."))
		}
	}
	if len(values) > limit {
		return nil, fmt.Errorf("the combinations are past the limit of %d", MaxPoints)
	}
	return values, nil
}
