package axis

// Resizes tells whether the two sides differ in width.
func (s *Switch) Resizes() bool { return s.In.Bits["tdata"] != s.Out.Bits["tdata"] }

// Compared returns how many low bits of an output's signal are checked.
func (s *Switch) Compared(signal string) int {
	in, out := s.In.Bits[signal], s.Out.Bits[signal]
	switch {
	case signal == "tdest" && s.OutputDest == "":
		return 0
	case signal == "tdest" && s.OutputDest != Same, signal == "tid" && s.OutputID != "":
		return out
	case s.Resizes() && (signal == "tdata" || signal == "tkeep" || signal == "tstrb" && in > 0):
		return out
	}
	return min(in, out)
}

// Lanes returns the number of parts of the inputs' tdata that tkeep and tstrb govern, and the bits of each.
// The last lane may have fewer.
func (s *Switch) Lanes() (lanes, bits int) {
	data := s.In.Bits["tdata"]
	if s.Resizes() {
		bits = s.commonLane()
		return data / bits, bits
	}
	lanes = max(s.In.Bits["tkeep"], s.In.Bits["tstrb"], 1)
	if lanes == (data+7)/8 {
		return lanes, 8
	}
	return lanes, data / lanes
}

// OutputLanes is Lanes for the outputs.
func (s *Switch) OutputLanes() (lanes, bits int) {
	lanes, bits = s.Lanes()
	if s.Resizes() {
		lanes = s.Out.Bits["tdata"] / bits
	}
	return lanes, bits
}

// commonLane returns the bits of the parts that a design moves, if its sides differ in width.
func (s *Switch) commonLane() int {
	for _, side := range []Side{s.In, s.Out} {
		if lanes := max(side.Bits["tkeep"], side.Bits["tstrb"]); lanes > 0 {
			return max(side.Bits["tdata"]/lanes, 1)
		}
	}
	return gcd(s.In.Bits["tdata"], s.Out.Bits["tdata"])
}

// Grain returns the beats of which a packet must have a multiple, where an output's beats are always whole.
func (s *Switch) Grain() int {
	if s.Out.Bits["tkeep"] > 0 && !s.Unframed {
		return 1
	}
	return s.Out.Bits["tdata"] / gcd(s.In.Bits["tdata"], s.Out.Bits["tdata"])
}

// widening returns how many of the inputs' beats it takes to fill one at an output.
func (s *Switch) widening() int { return (s.Out.Bits["tdata"]-1)/s.In.Bits["tdata"] + 1 }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
