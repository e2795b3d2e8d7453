package hwmodel

// MaxCost bounds RequestCycles and PairCycles.
const MaxCost = 1 << 20

// ExecutionConfig holds the parameters of rtl/execution_unit.sv.
type ExecutionConfig struct {
	RequestCycles int // that a piece occupies the unit, besides a cycle per flit
	PairCycles    int // of rest that it costs its queue pair
	TurnFlits     int
	TurnRequests  int
}

// ExecutionUnit is the twin of rtl/execution_unit.sv.
type ExecutionUnit struct {
	*ExecutionConfig
	freeAt          int64
	owner           uint64 // the queue pair for which cycle freeAt is kept, as a mask
	flits, requests int    // of its turn so far
	restedAt        []int64
}

// NewExecutionUnit returns one as after reset.
func NewExecutionUnit(config *ExecutionConfig, pairs int) *ExecutionUnit {
	return &ExecutionUnit{ExecutionConfig: config, restedAt: make([]int64, pairs)}
}

// opensAt returns the first cycle from now in which a piece of a queue pair may be taken.
func (e *ExecutionUnit) opensAt(now int64, pair int) int64 {
	switch {
	case e.owner == 0 || now > e.freeAt:
		return max(now, e.freeAt, e.restedAt[pair])
	case e.owner == bit(pair):
		return e.freeAt
	}
	return max(e.freeAt+1, e.restedAt[pair])
}

// Open returns those of some queue pairs that are open in cycle now, and the first
// later cycle in which another is, unless a piece is taken first.
func (e *ExecutionUnit) Open(now int64, pairs uint64) (open uint64, next int64) {
	for next = Never; pairs != 0; pairs &= pairs - 1 {
		if at := e.opensAt(now, lowest(pairs)); at > now {
			next = min(next, at)
		} else {
			open |= pairs & -pairs
		}
	}
	if e.owner&open != 0 && now == e.freeAt { // it may have to rest if it lets this cycle pass
		next = now + 1
	}
	return open, next
}

// Take follows the taking of an open queue pair's piece in cycle now.
func (e *ExecutionUnit) Take(now int64, pair, flits int, last bool) {
	if e.owner == 0 || now > e.freeAt {
		e.flits, e.requests = 0, 0
	}
	e.flits, e.requests, e.owner = e.flits+flits, e.requests+1, 0
	if last && e.flits < e.TurnFlits && e.requests < e.TurnRequests {
		e.owner = bit(pair)
	}
	e.freeAt, e.restedAt[pair] = now+int64(e.RequestCycles+flits), max(now, e.restedAt[pair])+int64(e.PairCycles)
}
