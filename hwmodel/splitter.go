package hwmodel

// Splitter is one queue pair's part of rtl/splitter.sv. Its zero value is the reset state.
type Splitter struct {
	Offset uint32 // the flits of the request that earlier pieces took
}

// Piece returns the next piece of a request, and tells whether it is the last. A limit of 0 is none.
func (s Splitter) Piece(flits, limit uint32) (piece uint32, last bool) {
	left := flits - s.Offset
	if limit == 0 || left <= limit {
		return left, true
	}
	return limit, false
}

// Take moves past the piece that Piece gave.
func (s *Splitter) Take(piece uint32, last bool) {
	if last {
		s.Offset = 0
	} else {
		s.Offset += piece
	}
}
