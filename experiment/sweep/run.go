package sweep

import (
	"context"

	"hwsim/experiment/report"
)

// Run does the whole sweep on this machine, that many runs at a time. It stores each run in the folder,
// and repeats none that is there. Runs that fail are listed in the results, whose method Write makes the report.
func (s *Sweep) Run(ctx context.Context, folder string, jobs int) (*Results, error) {
	plan, err := s.Plan(ctx, jobs)
	if err != nil {
		return nil, err
	}
	if err := report.Check(folder, plan.Inputs...); err != nil {
		return nil, err
	}
	b := s.Batch(folder)
	b.Jobs = jobs
	return plan.Run(ctx, b, nil)
}
