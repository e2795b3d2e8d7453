package host

// IdleLatency returns the cycles that a message takes besides one for each flit, if it meets no other.
func (g *Group) IdleLatency(source, destination int) int64 {
	h := g.hosts
	first, last := &h.Network.Nodes[source].Peer, &h.Network.Nodes[destination].Peer
	ends := first.Latency + last.Latency
	switches := [2]int32{int32(first.Index), int32(last.Index)}
	between, known := h.between[switches]
	if !known {
		between = h.Network.Delay(source, destination, h.HopCycles) - ends
		h.between[switches] = between
	}
	const nicCycles = 2 // of the two NICs, which take the place of one hop
	return h.Delays.Post + int64(ends+between-h.HopCycles+nicCycles)
}
