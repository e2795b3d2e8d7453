package strength

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/parallel"
	"hwsim/internal/verilog"
)

// RunOn plants the faults in a user's design, and runs its checks on each in turn. It uses neither
// Target, Structure nor Prover. Code that the design's parameters leave out gets no mutants.
func (m *Mutation) RunOn(ctx context.Context, subject *Subject) (*Score, error) {
	p := &planter{only: m.mayChoose, onBuild: m.OnPlant, programs: map[string]string{}, numbers: map[string]int{}}
	if p.onBuild == nil {
		p.onBuild = func(int) {}
	}
	score := &Score{Checks: subject.names()}
	began := time.Now()
	built, reached, err := survey(ctx, subject, p, score)
	if err != nil {
		return nil, err
	}
	mutants, err := m.choose(built, subject.File)
	if err != nil {
		return nil, err
	}
	for _, mutant := range mutants {
		outcome := &Outcome{Mutant: mutant, Reached: reached[mutant], Equivalent: m.Equivalent[mutant.ID]}
		score.Results = append(score.Results, outcome)
	}
	patience := time.Minute + 20*time.Since(began) // after which a check counts as hung
	if err := m.tryAll(ctx, subject, p, score.Results, patience); err != nil {
		return nil, err
	}
	score.Mutants, score.Builds, score.LeftOut = len(mutants), len(p.programs), p.leftOut
	score.count()
	return score, nil
}

// mayChoose tells whether Only allows a mutant. Others need not be built.
func (m *Mutation) mayChoose(mutant *verilog.Mutant) bool {
	return len(m.Only) == 0 || slices.Contains(m.Only, mutant.ID) || slices.Contains(m.Only, mutant.File)
}

// survey runs the checks with no mutant turned on. It returns those that are built, and which of them ran.
func survey(ctx context.Context, subject *Subject, p *planter, score *Score) (
	built []*verilog.Mutant, reached map[*verilog.Mutant]bool, err error,
) {
	work, remove, err := cache.Scratch(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer remove()
	path := filepath.Join(work, "reach")
	var checker cosim.Checker
	plusargs := func() []string { return []string{"+mutant=-1", "+reach=" + path} }
	checker, score.RTL, score.Tool, err = subject.open(ctx, p.launcher(plusargs))
	if err != nil {
		return nil, nil, err
	}
	if err := subject.pass(ctx, checker); err != nil {
		return nil, nil, err
	}
	text, _ := os.ReadFile(path) // there is none if no mutant ran
	runs := strings.Fields(string(text))
	reached = map[*verilog.Mutant]bool{}
	for number, mutant := range p.mutants {
		var letters string
		for _, run := range runs {
			letters += run[min(number, len(run)-1):][:1] // the last is that of no mutant
		}
		if strings.Trim(letters, string(notBuilt)) != "" {
			built = append(built, mutant)
		}
		reached[mutant] = strings.ContainsRune(letters, wasReached)
	}
	return built, reached, nil
}

// tryAll checks the mutants whose code ran, Jobs at a time.
func (m *Mutation) tryAll(
	ctx context.Context, subject *Subject, p *planter, outcomes []*Outcome, patience time.Duration,
) error {
	var taken atomic.Int64
	work := func(ctx context.Context, _ struct{}) (none struct{}, _ error) {
		var o *Outcome
		plusargs := func() []string { return []string{fmt.Sprint("+mutant=", p.numbers[o.ID])} }
		checker, _, _, err := subject.open(ctx, p.launcher(plusargs))
		for next := taken.Add(1); next <= int64(len(outcomes)) && err == nil; next = taken.Add(1) {
			o = outcomes[next-1]
			if o.Reached {
				subject.try(ctx, checker, o, patience)
			}
			if m.OnTried != nil {
				m.OnTried(int(next), len(outcomes))
			}
			err = context.Cause(ctx)
		}
		return none, err
	}
	_, err := parallel.Map(ctx, m.Jobs, make([]struct{}, min(max(m.Jobs, 1), len(outcomes))), work)
	return err
}

// try runs the checks on a mutant that is turned on, until one fails.
func (s *Subject) try(ctx context.Context, checker cosim.Checker, o *Outcome, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, c := range s.Cases {
		_, err := c.Check(ctx, checker)
		if isKill(err) {
			o.KilledBy = c.Name
			return
		}
		o.Crashed = o.Crashed || fault.KindOf(err) == fault.Unchecked
	}
}
