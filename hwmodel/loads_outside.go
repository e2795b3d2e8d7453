package hwmodel

// CountLoad is for an owner that uses a switch only to Route, and carries the packets by other means. It counts
// flits towards an output's Load as they are routed there and, as a negative number, as their credits come back.
func (s *Switch) CountLoad(now int64, lane, out, flits int) { s.addLoad(now, lane, out, flits) }
