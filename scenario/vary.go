package scenario

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"hwsim/fault"
	"hwsim/internal/quantity"
	"hwsim/internal/suggest"
)

// MaxPoints bounds the scenarios that one command may derive from a file.
const MaxPoints = 100_000

// Axis is a key, and the values that it takes in turn.
type Axis struct {
	Key    string
	Values []string
}

// ParseAxes reads axes of the form KEY=A,B,C or KEY=FROM:TO:STEP. A value that holds
// a comma or a colon stands in quotes or brackets, and one that is repeated counts once.
func ParseAxes(texts []string) (axes []Axis, err error) {
	points := 1
	for _, text := range texts {
		key, list, _ := strings.Cut(text, "=")
		a := Axis{Key: strings.TrimSpace(key)}
		a.Values, err = axisValues(list, MaxPoints/points)
		if err == nil && slices.ContainsFunc(axes, func(other Axis) bool { return other.Is(a.Key) }) {
			err = errors.New("this key is varied twice")
		}
		if err != nil {
			return nil, fault.BadInput.Errorf("--vary %s: %w", text, err)
		}
		axes, points = append(axes, a), points*len(a.Values)
	}
	return axes, nil
}

// Is tells whether the axis varies this key, however each is spelt.
func (a Axis) Is(key string) bool { return suggest.Same(a.Key, key) }

// Combine returns every combination of the axes' values as overrides, with the last
// axis changing fastest. With no axes there is one, and it is empty.
func Combine(axes []Axis) [][]string {
	points := [][]string{nil}
	for _, a := range axes {
		var wider [][]string
		for _, point := range points {
			for _, value := range a.Values {
				wider = append(wider, append(slices.Clip(point), a.Key+"="+value))
			}
		}
		points = wider
	}
	return points
}

// Vary is ParseAxes, then Combine.
func Vary(texts []string) ([][]string, error) {
	axes, err := ParseAxes(texts)
	if err != nil {
		return nil, err
	}
	return Combine(axes), nil
}

// CheckSeeds refuses a number of seeds for each of that many points that is too small or too large.
func CheckSeeds(seeds, points int) error {
	if seeds < 1 || seeds > MaxPoints/points {
		return fault.BadInput.Errorf("--seeds %d: want 1 or more, and at most %d runs in all", seeds, MaxPoints)
	}
	return nil
}

// split cuts text at each separator that is outside quotes and brackets.
func split(text string, separator rune) (parts []string) {
	var closer rune
	start := 0
	for at, r := range text + string(separator) {
		switch {
		case r == separator && (closer == 0 || at == len(text)):
			parts, start = append(parts, strings.TrimSpace(text[start:at])), at+1
		case r == closer:
			closer = 0
		case closer == 0 && strings.TrimSpace(text[start:at]) == "":
			closer = map[rune]rune{'"': '"', '\'': '\'', '[': ']'}[r]
		}
	}
	return parts
}

func axisValues(text string, limit int) (values []string, err error) {
	values = split(text, ',')
	if slices.Contains(values, "") {
		return nil, errors.New("want KEY=A,B,C or KEY=FROM:TO:STEP, with no value empty")
	}
	if bounds := split(text, ':'); len(bounds) > 1 && len(values) == 1 {
		values, err = rangeValues(bounds, limit)
		if err != nil {
			return nil, err
		}
	}
	if len(values) > limit {
		return nil, fmt.Errorf("the combinations are past the limit of %d", MaxPoints)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value string) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	}), nil
}

// rangeValues returns those of FROM:TO:STEP, and stops once it is past the limit.
// It counts in exact fractions, so that 0.1:0.3:0.1 ends on 0.3.
func rangeValues(bounds []string, limit int) (values []string, err error) {
	var numbers []*big.Rat
	_, unit := quantity.Split(bounds[0])
	for _, bound := range bounds {
		number, own := quantity.Split(bound)
		n, ok := new(big.Rat).SetString(number)
		if ok && own != unit {
			return nil, errors.New("want FROM, TO and STEP in one unit, as in 1us:5us:0.5us")
		}
		if ok && n.Num().BitLen() < 64 && n.Denom().BitLen() < 64 {
			numbers = append(numbers, n)
		}
	}
	if len(bounds) != 3 || len(numbers) != 3 || numbers[2].Sign() <= 0 || numbers[0].Cmp(numbers[1]) > 0 {
		return nil, errors.New("want KEY=A,B,C, or KEY=FROM:TO:STEP counting upwards")
	}
	for n := numbers[0]; n.Cmp(numbers[1]) <= 0 && len(values) <= limit; n.Add(n, numbers[2]) {
		values = append(values, strings.TrimSuffix(strings.TrimRight(n.FloatString(19), "0"), ".")+unit)
	}
	return values, nil
}
