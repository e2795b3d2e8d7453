package hwmodel

// The widths of a shaper's settings.
const (
	TokenBits = 24
	GapBits   = 36
)

// ShaperConfig holds the parameters that rtl/shaped_nic.sv adds to a NIC's. A part whose own are zero is left out.
type ShaperConfig struct {
	Execution ExecutionConfig
	Bank      int // of the token pacer
	Grace     int // likewise, in flits
	LagBits   int // of the injection scheduler
}

// Settings is what software sets at a shaper.
type Settings struct {
	Pacing
	Schedule
}

// NewSettings returns those that hold nothing back.
func NewSettings(pairs int) Settings {
	return Settings{Pacing{Weights: make([]uint8, pairs)}, Schedule{Gaps: make([]int64, pairs)}}
}

// Shaper is the twin of what rtl/shaped_nic.sv puts before a NIC. It cuts work requests
// into pieces, and lets the NIC see a piece only while all its parts are open to it.
type Shaper struct {
	Settings
	Splitters []Splitter // by queue pair

	maxPacket uint32
	execution *ExecutionUnit
	pacer     *TokenPacer
	scheduler *InjectionScheduler
}

// NewShaper returns one as after reset.
func NewShaper(config *ShaperConfig, pairs, maxPacket int) Shaper {
	s := Shaper{Settings: NewSettings(pairs), Splitters: make([]Splitter, pairs), maxPacket: uint32(maxPacket)}
	if config.Execution.TurnFlits > 0 {
		s.execution = NewExecutionUnit(&config.Execution, pairs)
	}
	if config.Bank > 0 {
		s.pacer = NewTokenPacer(pairs, config.Bank, config.Grace)
	}
	if config.LagBits > 0 {
		s.scheduler = NewInjectionScheduler(pairs, config.LagBits)
	}
	return s
}

// Piece returns the next piece of a queue pair's request: at most a turn of the
// execution unit, a token if it is paced, and a packet if it is scheduled.
func (s *Shaper) Piece(pair int, flits uint32) (piece uint32, last bool) {
	limit := flits
	if s.execution != nil {
		limit = min(limit, uint32(s.execution.TurnFlits))
	}
	if s.pacer != nil && s.Paced(pair) {
		limit = min(limit, uint32(s.TokenFlits))
	}
	if s.scheduler != nil && s.Gaps[pair] != 0 {
		limit = min(limit, s.maxPacket)
	}
	return s.Splitters[pair].Piece(flits, limit)
}

// Open returns those of the queue pairs with a request whose piece the NIC sees in
// cycle now. If no input changes, nothing calls for another look or a Tick before next.
func (s *Shaper) Open(now int64, valid uint64) (open uint64, next int64) {
	open, next = s.due(now, valid)
	var changesAt int64
	if s.pacer != nil {
		open, changesAt = s.pacer.Open(now, &s.Pacing, open)
		next = min(next, changesAt)
	}
	if s.execution != nil {
		open, changesAt = s.execution.Open(now, open)
		next = min(next, changesAt)
	}
	return open, next
}

// due returns the requests that the scheduler lets through. The pacer sees only those: each
// chooses one queue pair, so if both saw all, each might wait for ever for the other's choice.
func (s *Shaper) due(now int64, valid uint64) (open uint64, next int64) {
	if s.scheduler == nil {
		return valid, Never
	}
	return s.scheduler.Open(now, &s.Schedule, valid)
}

// Tick is the clock edge after cycle now, in which the NIC took a piece from one queue pair, or from NoPair.
func (s *Shaper) Tick(now int64, valid uint64, taken int, piece uint32, last bool) {
	if s.pacer != nil {
		due, _ := s.due(now, valid)
		s.pacer.Tick(now, &s.Pacing, due, taken, int(piece))
	}
	if s.scheduler != nil {
		s.scheduler.Tick(now, &s.Schedule, valid, taken, int(piece))
	}
	if taken == NoPair {
		return
	}
	s.Splitters[taken].Take(piece, last)
	if s.execution != nil {
		s.execution.Take(now, taken, int(piece), last)
	}
}
