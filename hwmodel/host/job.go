package host

import (
	"fmt"

	"hwsim/hwmodel"
)

// A Job is a Workload that knows how much it has to do. Any other has ended once it has no message under way and
// no alarm. If a Job comes to that with work left, its run fails.
type Job interface {
	Workload
	// Unfinished counts the messages, or other operations, that have not ended. Those yet to be posted count.
	Unfinished() int64
	// Waiting names one of them and what it waits for, when nothing more can happen.
	Waiting() string
}

// A Plan is work that a scenario describes, such as a collective. See traffic.Group.Plan.
type Plan interface {
	// Start leaves the plan as it is, so that several runs can share it.
	Start(g *Group) Job
}

// A Straggling workload knows which of its sources holds the others up. The search for causes looks there first.
type Straggling interface {
	// Straggler returns the rank of that source so far.
	Straggler() int
}

// Running returns the group's Workload.
func (g *Group) Running() Workload { return g.workload }

// Unfinished is Pending, but counts all that a Job has yet to do.
func (g *Group) Unfinished() int64 {
	pending := g.Pending()
	if job, ok := g.workload.(Job); ok && pending > 0 {
		return max(job.Unfinished(), 1)
	}
	return pending
}

// Stuck returns an error if the group has a Job that can never finish.
func (g *Group) Stuck() error {
	job, ok := g.workload.(Job)
	if !ok || g.Pending() > 0 || job.Unfinished() == 0 {
		return nil
	}
	return fmt.Errorf("it can never finish, with %d of its operations left: %s", job.Unfinished(), job.Waiting())
}

// Sleeps tells whether a Plan waits for a cycle that has yet to come.
func (g *Group) Sleeps() bool {
	return g.Plan != nil && (g.alarm != hwmodel.Never || g.lastMade > g.Now())
}
