package hwmodel

// Schedule is what software sets at an injection scheduler, in cycles per flit times Unity.
type Schedule struct {
	Gaps []int64 // by queue pair; 0 leaves it unscheduled
	Pace int64   // of all scheduled ones together
}

// InjectionScheduler is the twin of rtl/injection_scheduler.sv. A flow is a scheduled queue pair
// with a request, and the flow that is due first goes first. Times are cycles times Unity.
type InjectionScheduler struct {
	lag       int64   // the most that a schedule may fall behind, and then make up for
	flows     Set     // at the last Tick
	due       []int64 // by queue pair
	sourceDue int64   // of all flows together
}

// NewInjectionScheduler returns one as after reset, which makes up for 2^lagBits cycles.
func NewInjectionScheduler(pairs, lagBits int) *InjectionScheduler {
	return &InjectionScheduler{lag: Unity << lagBits, due: make([]int64, pairs)}
}

// flowDueAt returns when a flow is due. One that was not running begins now.
func (s *InjectionScheduler) flowDueAt(now int64, pair int) int64 {
	if !s.flows.Has(pair) {
		return now * Unity
	}
	return max(s.due[pair], now*Unity-s.lag)
}

// sourceDueAt is flowDueAt for all flows together.
func (s *InjectionScheduler) sourceDueAt(now int64) int64 {
	if s.flows == 0 {
		return now * Unity
	}
	return max(s.sourceDue, now*Unity-s.lag)
}

// Open returns those of the queue pairs with a request that are open in cycle now, and
// the first later cycle in which that may change if no input does.
func (s *InjectionScheduler) Open(now int64, plan *Schedule, valid uint64) (open uint64, next int64) {
	// Unscheduled queue pairs are always open. Of the flows, only the earliest may be.
	var unscheduled Set
	earliest, earliestDue := NoPair, int64(Never)
	for pair := range Set(valid).All() {
		if plan.Gaps[pair] == 0 {
			unscheduled.Add(pair)
		} else if due := s.flowDueAt(now, pair); due < earliestDue {
			earliest, earliestDue = pair, due
		}
	}
	if earliest == NoPair {
		return uint64(unscheduled), Never
	}

	// It waits for its own schedule and for the source's.
	if due := max(earliestDue, s.sourceDueAt(now)); due > now*Unity {
		return uint64(unscheduled), (due + Unity - 1) / Unity
	}
	// Once it has fallen behind by the whole lag, others may draw level.
	next = max((earliestDue+s.lag)/Unity, now+1)
	return uint64(unscheduled | Only(earliest)), next
}

// Tick is the clock edge after cycle now, in which the NIC took that many flits from the queue pair
// taken, or from NoPair. It is due in any cycle in which an input changes.
func (s *InjectionScheduler) Tick(now int64, plan *Schedule, valid uint64, taken, flits int) {
	var flows Set
	for pair := range Set(valid).All() {
		if plan.Gaps[pair] != 0 {
			s.due[pair] = s.flowDueAt(now, pair)
			flows.Add(pair)
		}
	}
	s.sourceDue = s.sourceDueAt(now)
	s.flows = flows
	if taken != NoPair && flows.Has(taken) {
		s.due[taken] += int64(flits) * plan.Gaps[taken]
		s.sourceDue += int64(flits) * plan.Pace
	}
}
