package property_test

import (
	"errors"
	"slices"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/property"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func leastRecentlyUsed() policy {
	order := slices.Collect(hwmodel.Set(hwmodel.Mask(hwmodel.MaxPorts)).All())
	return choosing(func(request hwmodel.Set, taken bool) int {
		at := slices.IndexFunc(order, request.Has)
		winner := order[at]
		if taken {
			order = append(slices.Delete(order, at, at+1), winner)
		}
		return winner
	})
}

// lottery gives requester 0 so many tickets, and each of three others 100.
func lottery(tickets int) func() policy {
	return func() policy {
		draws := random.New(7)
		return choosing(func(request hwmodel.Set, _ bool) int {
			for {
				if winner := draws.Below(4); request.Has(winner) && (winner == 0 || draws.Below(tickets) < 100) {
					return winner
				}
			}
		})
	}
}

// unevenOnce is round robin, except that among 0, 2 and 4 alone, requester 2 has two turns.
func unevenOnce() policy {
	usual, turn := roundRobin(), 0
	return func(request []hwmodel.Set, taken bool) []hwmodel.Set {
		if request[0] != 0b10101 {
			return usual(request, taken)
		}
		winner := []int{0, 2, 4, 2}[turn%4]
		if taken {
			turn++
		}
		return []hwmodel.Set{hwmodel.Only(winner)}
	}
}

// tree is made of two-way arbiters, in so many levels.
func tree(levels int) func() policy {
	return func() policy {
		prefersHigh := map[[2]int]bool{}
		return choosing(func(request hwmodel.Set, taken bool) (winner int) {
			for half := 1 << (levels - 1); half > 0; half /= 2 {
				node, members := [2]int{winner, half}, hwmodel.Set(hwmodel.Mask(half))
				high := request>>winner&members == 0 || prefersHigh[node] && request>>(winner+half)&members != 0
				if high {
					winner += half
				}
				if taken {
					prefersHigh[node] = !high
				}
			}
			return winner
		})
	}
}

// firstTwice is round robin that lets requester 0 win twice in a row.
func firstTwice() policy {
	again := false
	return rotating(func(pointer, winner int, taken bool) int {
		if !taken {
			return pointer
		}
		again = winner == 0 && !again
		if again {
			return 0
		}
		return winner + 1
	})()
}

// faulty changes the grants of a policy.
func faulty(sound func() policy, fault func(request, grant []hwmodel.Set, taken bool)) func() policy {
	return func() policy {
		answer := sound()
		return func(request []hwmodel.Set, taken bool) []hwmodel.Set {
			grant := answer(request, taken)
			fault(request, grant, taken)
			return grant
		}
	}
}

// matching is the policy of one of the model's matchers, at four ports.
func matching(newMatcher func() hwmodel.Matcher) func() policy {
	return func() policy {
		matcher := newMatcher()
		matcher.Reset(1)
		requests := hwmodel.Requests{Askers: new([hwmodel.MaxPorts]uint64)}
		return func(request []hwmodel.Set, _ bool) []hwmodel.Set {
			grant := make([]hwmodel.Set, 4)
			clear(requests.Askers[:4])
			requests.Inputs, requests.Outputs = 0xf, 0xf
			for input, outputs := range request {
				for output := range outputs.All() {
					requests.Askers[output] |= 1 << input
				}
			}
			for output := range hwmodel.Set(matcher.Match(&requests)).All() {
				grant[requests.InputOf[output]] = hwmodel.Only(output)
			}
			return grant
		}
	}
}

func islip(iterations int) func() policy {
	return matching(func() hwmodel.Matcher { return &hwmodel.ISLIP{Iterations: iterations} })
}

// diagonals matches four ports by the diagonals of their requests. The first moves by a step in every cycle.
func diagonals(step int) func() policy {
	return func() policy {
		first := 0
		return func(request []hwmodel.Set, _ bool) []hwmodel.Set {
			grant, taken := make([]hwmodel.Set, 4), hwmodel.Set(0)
			for pair := range 16 {
				input, output := pair%4, hwmodel.Only((pair%4+pair/4+first)%4)
				if grant[input] == 0 {
					grant[input] = request[input] & output &^ taken
					taken |= grant[input]
				}
			}
			first += step
			return grant
		}
	}
}

func TestVerdicts(t *testing.T) {
	type design = property.Arbiter
	arbiter := func(ports int) design { return design{Inputs: 1, Outputs: ports, Advances: true} }
	with := func(a design, change func(*design)) design {
		change(&a)
		return a
	}
	waiving := func(a design, name string) design { return with(a, func(a *design) { a.Waived = []string{name} }) }
	matcher, maximal := design{Inputs: 4, Outputs: 4}, design{Inputs: 4, Outputs: 4, Maximal: true}
	when := func(pattern, grant hwmodel.Set) func() policy {
		return faulty(roundRobin, func(request, grants []hwmodel.Set, _ bool) {
			if request[0] == pattern {
				grants[0] = grant
			}
		})
	}
	silent := func(is func(request hwmodel.Set, taken bool) bool) func() policy {
		return faulty(roundRobin, func(request, grant []hwmodel.Set, taken bool) {
			if is(request[0], taken) {
				clear(grant)
			}
		})
	}
	var busy uint16 // cycles in which all have asked
	wraps := func(request hwmodel.Set, _ bool) bool {
		busy++
		if request != 0xf {
			busy = 1
		}
		return busy == 0
	}
	refusedFive := func(request hwmodel.Set, taken bool) bool { return !taken && request == 5 }
	priority := rotating(func(int, int, bool) int { return 0 })
	counting := rotating(func(pointer, _ int, taken bool) int {
		if taken {
			return (pointer + 1) % 4
		}
		return pointer
	})
	wavefront := matching(func() hwmodel.Matcher { return &hwmodel.Wavefront{Ports: 4} })
	for name, c := range map[string]struct {
		design
		policy func() policy
		want   string // the kind of violation, or "" for none
	}{
		"registered":        {with(arbiter(3), func(a *design) { a.Latency = 2 }), roundRobin, ""},
		"past every subset": {arbiter(17), roundRobin, ""},
		"least recent":      {arbiter(6), leastRecentlyUsed, ""},
		"lottery":           {arbiter(4), lottery(100), ""},
		"tree of four":      {arbiter(4), tree(2), ""},
		"weighted":          {with(arbiter(3), func(a *design) { a.Weights = []int{2, 1, 1} }), firstTwice, ""},
		"waived priority":   {waiving(arbiter(4), "starvation"), priority, ""},
		"gated by advance":  {arbiter(4), silent(func(_ hwmodel.Set, taken bool) bool { return !taken }), ""},
		"islip":             {matcher, islip(1), ""},
		"islip, in full":    {maximal, islip(4), ""},
		"islip, late":       {with(matcher, func(a *design) { a.Latency = 1 }), islip(2), ""},
		"pim":               {matcher, matching(func() hwmodel.Matcher { return hwmodel.NewPIM(4, 1) }), ""},
		"diagonals":         {maximal, diagonals(1), ""},
		"wavefront":         {maximal, wavefront, ""},

		"one stray grant":      {arbiter(12), when(0xa53, 4), "unrequested"},
		"one double grant":     {arbiter(12), when(0xa53, 3), "conflict"},
		"one lost grant":       {arbiter(12), when(0xa53, 0), "idle"},
		"wraps":                {arbiter(4), silent(wraps), "idle"},
		"gated at times":       {arbiter(4), silent(refusedFive), "idle"},
		"deaf, though waived":  {waiving(arbiter(4), "idle"), when(2, 0), "idle"},
		"priority":             {arbiter(4), priority, "starvation"},
		"moves when refused":   {arbiter(7), rotating(func(_, winner int, _ bool) int { return winner + 1 }), "starvation"},
		"impatient":            {with(arbiter(4), func(a *design) { a.Patience = 2 }), roundRobin, "starvation"},
		"counts, whoever wins": {arbiter(4), counting, "shares"},
		"uneven in one subset": {arbiter(6), unevenOnce, "shares"},
		"tree of three":        {arbiter(3), tree(2), "shares"},
		"tree of eight":        {arbiter(8), tree(3), "shares"},
		"tree, held to equal":  {with(arbiter(4), func(a *design) { a.ShareRatio = 1 }), tree(2), "shares"},
		"biased lottery":       {arbiter(4), lottery(106), "shares"},
		"weights untold":       {arbiter(3), firstTwice, "shares"},
		"weights ignored":      {with(arbiter(3), func(a *design) { a.Weights = []int{2, 1, 1} }), roundRobin, "shares"},
		"islip, not maximal":   {maximal, islip(1), "not_maximal"},
		"fixed diagonals":      {maximal, diagonals(0), "starvation"},
		"uneven diagonals":     {with(maximal, func(a *design) { a.ShareRatio = 1 }), diagonals(1), "shares"},
		"shared output": {matcher, faulty(islip(1), func(request, grant []hwmodel.Set, _ bool) {
			if grant[3] == 0 {
				grant[3] = request[3] & grant[1]
			}
		}), "conflict"},
	} {
		_, err := c.Check(t.Context(), scenario.New(), start(&c.design, c.policy), nil)
		v, _ := errors.AsType[*cosim.Violation](err)
		if (err == nil) != (c.want == "") || err != nil && (v == nil || v.Kind != c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

// An arbiter that locks its grant until it is taken needs its requests to stay, and is told so.
func TestWithdrawals(t *testing.T) {
	locking := func() policy {
		answer, locked := roundRobin(), []hwmodel.Set{0}
		return func(request []hwmodel.Set, taken bool) []hwmodel.Set {
			if locked[0] != 0 {
				request = locked
			}
			grant := answer(request, taken)
			locked = grant
			if taken {
				locked = []hwmodel.Set{0}
			}
			return grant
		}
	}
	a := &property.Arbiter{Inputs: 1, Outputs: 4, Advances: true}
	_, err := a.Check(t.Context(), scenario.New(), start(a, locking), nil)
	v, _ := errors.AsType[*cosim.Violation](err)
	if v == nil || v.Kind != "unrequested" || v.Waive != "withdrawals" || v.First+int64(v.Frames.Len()) != v.Cycle+1 {
		t.Fatalf("got %v", err)
	}
	a.Waived = []string{v.Waive}
	result, err := a.Check(t.Context(), scenario.New(), start(a, locking), nil)
	if err != nil || !slices.Equal(result.Waived, a.Waived) {
		t.Errorf("with the waiver, got %v, %v", result.Waived, err)
	}
}
