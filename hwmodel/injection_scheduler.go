package hwmodel

// Schedule is what software sets at an injection scheduler, in cycles per flit times Unity.
type Schedule struct {
	Gaps []int64 // by queue pair; 0 leaves it unscheduled
	Pace int64   // of all scheduled ones together
}

// InjectionScheduler is the twin of rtl/injection_scheduler.sv. Its times are cycles times Unity.
type InjectionScheduler struct {
	lag       int64
	running   uint64  // the flows at the last Tick
	due       []int64 // by queue pair
	sourceDue int64
}

// NewInjectionScheduler returns one as after reset, which makes up for 2^lagBits cycles.
func NewInjectionScheduler(pairs, lagBits int) *InjectionScheduler {
	return &InjectionScheduler{lag: Unity << lagBits, due: make([]int64, pairs)}
}

// standing returns when a schedule is due. One that was not running begins now.
func (s *InjectionScheduler) standing(now, due int64, running uint64) int64 {
	if running == 0 {
		return now * Unity
	}
	return max(due, now*Unity-s.lag)
}

// Open returns those of the queue pairs with a request that are open in cycle now, and
// the first later cycle in which that may change if no input does.
func (s *InjectionScheduler) Open(now int64, plan *Schedule, valid uint64) (open uint64, next int64) {
	first, least := uint64(0), int64(Never)
	for ; valid != 0; valid &= valid - 1 {
		pair := lowest(valid)
		if plan.Gaps[pair] == 0 {
			open |= bit(pair)
		} else if due := s.standing(now, s.due[pair], s.running&bit(pair)); due < least {
			first, least = bit(pair), due
		}
	}
	if first == 0 {
		return open, Never
	} else if due := max(least, s.standing(now, s.sourceDue, s.running)); due > now*Unity {
		return open, (due + Unity - 1) / Unity
	}
	return open | first, max((least+s.lag)/Unity, now+1) // at the longest lag, others draw level
}

// Tick is the clock edge after cycle now, in which a piece of taken was. It is due
// in any cycle in which an input changes.
func (s *InjectionScheduler) Tick(now int64, plan *Schedule, valid uint64, taken, flits int) {
	var flows uint64
	for ; valid != 0; valid &= valid - 1 {
		if pair := lowest(valid); plan.Gaps[pair] != 0 {
			s.due[pair], flows = s.standing(now, s.due[pair], s.running&bit(pair)), flows|bit(pair)
		}
	}
	s.sourceDue, s.running = s.standing(now, s.sourceDue, s.running), flows
	if taken != NoPair && flows&bit(taken) != 0 {
		s.due[taken] += int64(flits) * plan.Gaps[taken]
		s.sourceDue += int64(flits) * plan.Pace
	}
}
