package hwmodel

// MaxCost bounds RequestCycles and PairCycles.
const MaxCost = 1 << 20

// ExecutionConfig holds the parameters of rtl/execution_unit.sv.
type ExecutionConfig struct {
	RequestCycles int // that a piece occupies the unit, besides a cycle per flit
	PairCycles    int // of rest that it costs its queue pair
	TurnFlits     int // a queue pair's turn ends after this many flits,
	TurnRequests  int // or this many requests
}

// ExecutionUnit is the twin of rtl/execution_unit.sv. It serves one piece at a time.
type ExecutionUnit struct {
	*ExecutionConfig
	freeAt          int64
	owner           int     // the queue pair that keeps its turn if it has a piece in cycle freeAt, or NoPair
	flits, requests int     // of that turn so far
	restedAt        []int64 // by queue pair
}

// NewExecutionUnit returns one as after reset.
func NewExecutionUnit(config *ExecutionConfig, pairs int) *ExecutionUnit {
	return &ExecutionUnit{ExecutionConfig: config, owner: NoPair, restedAt: make([]int64, pairs)}
}

// turnOver tells whether no queue pair has a claim on the unit.
func (e *ExecutionUnit) turnOver(now int64) bool { return e.owner == NoPair || now > e.freeAt }

// opensAt returns the first cycle from now in which a piece of a queue pair may be taken.
func (e *ExecutionUnit) opensAt(now int64, pair int) int64 {
	switch {
	case e.turnOver(now):
		return max(now, e.freeAt, e.restedAt[pair])
	case pair == e.owner:
		return e.freeAt
	}
	return max(e.freeAt+1, e.restedAt[pair])
}

// Open returns those of some queue pairs that are open in cycle now, and the first
// later cycle in which another is, unless a piece is taken first.
func (e *ExecutionUnit) Open(now int64, pairs uint64) (open uint64, next int64) {
	var opened Set
	next = Never
	for pair := range Set(pairs).All() {
		if at := e.opensAt(now, pair); at > now {
			next = min(next, at)
		} else {
			opened.Add(pair)
		}
	}
	if now == e.freeAt && e.owner != NoPair && opened.Has(e.owner) {
		next = now + 1 // the owner may have to rest if it lets this cycle pass
	}
	return uint64(opened), next
}

// Take serves an open queue pair's piece from cycle now.
func (e *ExecutionUnit) Take(now int64, pair, flits int, last bool) {
	if e.turnOver(now) {
		e.flits, e.requests = 0, 0
	}
	e.flits += flits
	e.requests++
	e.owner = NoPair
	if last && e.flits < e.TurnFlits && e.requests < e.TurnRequests {
		e.owner = pair
	}
	e.freeAt = now + int64(e.RequestCycles+flits)
	e.restedAt[pair] = max(now, e.restedAt[pair]) + int64(e.PairCycles)
}
