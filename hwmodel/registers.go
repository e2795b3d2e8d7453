package hwmodel

// Registers is what software loads into a switch, as in rtl/switch_registers.sv.
type Registers struct {
	Seed   uint32
	Routes RouteTable
	// Steps gives, by input, the outputs at which its packets move up one lane in
	// their class. Steps at the right turns keep a network free of deadlock.
	Steps [MaxPorts]uint64
	// Falls gives, by input, the outputs at which its packets go down to the first lane of their
	// class, whatever Steps says. It is nil if there are none.
	Falls []uint64
	// ExtraWeights gives each lane's weight within its class, less one.
	ExtraWeights [MaxLanes]uint8
	// Levels gives, by output, the credits that a lane has when nothing waits at
	// the next hop. Any shortfall is taken for a queue there.
	Levels  [MaxPorts]int32
	Detours Detours
	// Sideways gives, by input, the further outputs that a circuit may take where its
	// rule leaves no choice. It is nil if there are none.
	Sideways []uint64
}

// Detours configures the routings valiant and ugal. A region is the addresses
// that agree above bit Shift: a group of a dragonfly, say.
type Detours struct {
	Edges     uint64 // the inputs at which a detour may begin
	Regions   uint16
	Region    uint16 // this switch's
	Shift     uint8
	Threshold uint16 // flits by which UGAL favours the minimal path
}

// Configure loads all registers of a switch that is as after reset.
func (s *Switch) Configure(r *Registers) {
	s.Registers = *r
	s.index = newRouteIndex(r.Routes, s.AddressBits)
	s.Reseed(r.Seed)
	for in := range s.Ports {
		if r.Steps[in] != 0 {
			s.SetSteps(in, r.Steps[in])
		}
	}
	for in, outputs := range r.Falls {
		s.fallers.setColumn(in, Set(outputs), s.Ports)
	}
}

// Reseed restarts the matchers and the inputs' random generators.
func (s *Switch) Reseed(seed uint32) {
	s.Seed = seed
	for c := range s.first.classes {
		s.first.classes[c].matcher.Reset(seed)
		if s.second != nil {
			s.second.classes[c].matcher.Reset(seed)
		}
	}
	for in := range s.draws {
		s.draws[in] = newXorshift(seed, 2*MaxPorts+in) // numbered after those of PIM
	}
}

// SetSteps replaces one input's Steps.
func (s *Switch) SetSteps(in int, outputs uint64) {
	s.Steps[in] = outputs
	s.steppers.setColumn(in, Set(outputs), s.Ports)
}

// SetFalls replaces one input's Falls, which must not be nil.
func (s *Switch) SetFalls(in int, outputs uint64) {
	s.Falls[in] = outputs
	s.fallers.setColumn(in, Set(outputs), s.Ports)
}

// FallsOf returns one input's Falls.
func (r *Registers) FallsOf(in int) uint64 {
	if r.Falls == nil {
		return 0
	}
	return r.Falls[in]
}

// LeavesOn returns the lane that a packet takes from an input to an output.
func (r *Registers) LeavesOn(lanes *Lanes, lane, in, out int) int {
	switch {
	case Set(r.FallsOf(in)).Has(out):
		return lanes.Fall(lane)
	case Set(r.Steps[in]).Has(out):
		return lanes.Step(lane)
	}
	return lane
}
