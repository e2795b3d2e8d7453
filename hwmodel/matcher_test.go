package hwmodel

import (
	"slices"
	"testing"

	"hwsim/hwmodel/random"
)

// match returns each output's input, or -1.
func match(m Matcher, ports int, askers *[MaxPorts]uint64) []int {
	r := Requests{Askers: askers, Inputs: Mask(ports), Outputs: Mask(ports)}
	matched := m.Match(&r)
	inputs := slices.Repeat([]int{-1}, ports)
	for out := range Set(matched).All() {
		inputs[out] = int(r.InputOf[out])
	}
	return inputs
}

// firstFrom scans round from a pointer, as the papers describe it.
func firstFrom(pointer, ports int, wanted func(int) bool) int {
	for step := range ports {
		if p := (pointer + step) % ports; wanted(p) {
			return p
		}
	}
	return -1
}

// canPair tells whether an input requests an output, and both are unmatched.
func canPair(askers *[MaxPorts]uint64, inputOf []int, in, out int) bool {
	return askers[out]>>in&1 != 0 && inputOf[out] < 0 && !slices.Contains(inputOf, in)
}

// textbookMatcher returns each output's input, or -1.
type textbookMatcher func(askers *[MaxPorts]uint64) []int

func textbookISLIP(ports, iterations int) textbookMatcher {
	grant, accept := make([]int, ports), make([]int, ports)
	return func(askers *[MaxPorts]uint64) []int {
		inputOf := slices.Repeat([]int{-1}, ports)
		for iteration := range iterations {
			granted := make([]int, ports)
			for out := range ports {
				granted[out] = firstFrom(grant[out], ports, func(in int) bool { return canPair(askers, inputOf, in, out) })
			}
			for in := range ports {
				out := firstFrom(accept[in], ports, func(out int) bool { return granted[out] == in })
				if out < 0 {
					continue
				}
				inputOf[out] = in
				if iteration == 0 {
					grant[out] = (in + 1) % ports
					accept[in] = (out + 1) % ports
				}
			}
		}
		return inputOf
	}
}

func textbookWavefront(ports, _ int) textbookMatcher {
	pointer := 0
	return func(askers *[MaxPorts]uint64) []int {
		inputOf := slices.Repeat([]int{-1}, ports)
		first, moved := pointer, false
		for wave := range ports {
			for out := range ports {
				in := (out + first + wave) % ports
				if !canPair(askers, inputOf, in, out) {
					continue
				}
				inputOf[out] = in
				if !moved {
					pointer = (first + wave + 1) % ports
					moved = true
				}
			}
		}
		return inputOf
	}
}

func TestMatchersFollowTheTextbook(t *testing.T) {
	for name, textbook := range map[string]func(ports, iterations int) textbookMatcher{
		"islip":     textbookISLIP,
		"wavefront": textbookWavefront,
	} {
		for _, ports := range []int{2, 3, 5, 17, 63, 64} {
			draws := random.New(1, uint64(ports))
			iterations := 1 + draws.Below(min(ports, 5))
			fast, slow := Matchers[name](ports, iterations), textbook(ports, iterations)
			for step := range 200 {
				var askers [MaxPorts]uint64
				for out := range ports {
					askers[out] = Mask(ports)
					for range step % 7 {
						askers[out] &= draws.Uint64()
					}
				}
				if got, want := match(fast, ports, &askers), slow(&askers); !slices.Equal(got, want) {
					t.Fatalf("%s, %d ports, step %d: got %v, want %v", name, ports, step, got, want)
				}
			}
		}
	}
}

func TestISLIPPointersFallOutOfStep(t *testing.T) {
	const ports = 7
	var askers [MaxPorts]uint64
	for out := range ports {
		askers[out] = Mask(ports)
	}
	m := &ISLIP{Iterations: 1}
	for slot := 1; slot <= 3*ports; slot++ {
		r := Requests{Askers: &askers, Inputs: Mask(ports), Outputs: Mask(ports)}
		if got := Set(m.Match(&r)).Len(); got != min(slot, ports) {
			t.Fatalf("slot %d matches %d pairs, want %d", slot, got, min(slot, ports))
		}
	}
}

func TestMatchersAreFairToASubset(t *testing.T) {
	const ports, rounds = 13, 30000
	for name, newMatcher := range Matchers {
		m, wins := newMatcher(ports, 2), map[int]int{}
		askers := [MaxPorts]uint64{4: 1<<1 | 1<<2 | 1<<12}
		for range rounds {
			wins[match(m, ports, &askers)[4]]++
		}
		for _, in := range []int{1, 2, 12} {
			if share := float64(wins[in]) / rounds; share < 0.32 || share > 0.345 {
				t.Errorf("%s gives input %d a share of %.3f, want a third", name, in, share)
			}
		}
	}
}

func TestAPlugInHasNoTwinWhateverItsName(t *testing.T) {
	for _, c := range []struct {
		matcher, routing string
		twin             bool
	}{
		{"pim", "random", true},
		{"serena", "minimal", false},
		{"random", "minimal", false}, // a matcher that is named like a built-in routing
		{"islip", "wavefront", false},
	} {
		config := SwitchConfig{Matcher: c.matcher, Routing: c.routing}
		if config.HasTwin() != c.twin {
			t.Errorf("matcher %s with routing %s: want HasTwin %t", c.matcher, c.routing, c.twin)
		}
	}
}
