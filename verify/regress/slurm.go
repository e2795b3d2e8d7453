package regress

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"hwsim/fault"
	"hwsim/internal/batch"
	"hwsim/internal/cache"
)

// Spread is a suite whose cases run on Slurm. Their results are kept only until all are gathered,
// so that every regression checks anew.
type Spread struct {
	*batch.Batch
	suite  *Suite
	cases  []Case
	design string
}

// record is a result as it comes from a node, with the text that only there could be written.
type record struct {
	*Result
	Details string `json:"details"`
}

// Spread prepares the cases for Slurm. The design is text that changes whenever the RTL or
// its tool does; a node on which it differs gives no verdict.
func (s *Suite) Spread(cases []Case, slurm *batch.Slurm, design string) *Spread {
	spread := &Spread{suite: s, cases: cases, design: design}
	spread.Batch = &batch.Batch{Folder: s.Out, Jobs: s.Jobs, Slurm: slurm, Do: spread.do}
	return spread
}

func (s *Spread) key(c Case) (string, error) {
	program, err := batch.Program()
	content, problem := c.digest()
	parts := slices.Concat([]string{"verify", program, s.design, c.Name, content}, c.Arguments, s.suite.Flags)
	return cache.Digest(parts...), cmp.Or(err, problem)
}

func (s *Spread) do(ctx context.Context, task batch.Task, _ func(int64)) (any, error) {
	if task.Index >= len(s.cases) {
		return nil, task.Check("")
	}
	key, err := s.key(s.cases[task.Index])
	if err := cmp.Or(err, task.Check(key)); err != nil {
		return nil, err
	}
	r := s.suite.run(ctx, s.cases[task.Index])
	r.saveWaveform(s.suite.Out)
	if r.kind != fault.None {
		return record{r, r.explanation()}, r.kind.Errorf("%s", r.Message)
	}
	return record{Result: r}, nil
}

// Gather is Suite.Run for the cases.
func (s *Spread) Gather(ctx context.Context) (*Report, error) {
	var tasks []batch.Task
	for i, c := range s.cases {
		key, err := s.key(c)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, batch.Task{Index: i, Key: key, Cycles: c.Cycles})
	}
	report := &Report{NotRun: len(tasks)}
	err := s.Run(ctx, tasks, func(task batch.Task, outcome *batch.Outcome) bool {
		var got record
		if err := json.Unmarshal(outcome.Value, &got); err != nil || got.Result == nil {
			message := cmp.Or(outcome.Message, "its result cannot be read")
			got.Result = &Result{Name: s.cases[task.Index].Name, Status: Error, Message: message}
			outcome.Kind = cmp.Or(outcome.Kind, fault.Unchecked)
		}
		got.kind, got.details = outcome.Kind, got.Details
		got.ofVector = s.cases[task.Index].scenario == nil
		return s.suite.take(report, got.Result)
	})
	if err != nil {
		return nil, err
	}
	s.Store().Forget(tasks)
	return report, nil
}
