package hwmodel

// Registers is what software loads into a switch, as in rtl/switch_registers.sv.
type Registers struct {
	Seed   uint32
	Routes RouteTable
	// Steps gives, by input, the outputs at which its packets move up one lane in
	// their class. Steps at the right turns keep a network free of deadlock.
	Steps [MaxPorts]uint64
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
	for out := range s.Ports {
		if Set(outputs).Has(out) {
			s.steppers.at(out).Add(in)
		} else {
			s.steppers.at(out).Remove(in)
		}
	}
}
