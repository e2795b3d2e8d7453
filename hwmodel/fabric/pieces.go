package fabric

import (
	"math"

	"hwsim/hwmodel"
)

// longestRequest returns the most flits that a host posts at once of a message made in that cycle:
// a packet if SRP has yet to start, and a reservation if it has a window.
func (f *Fabric) longestRequest(q *queuePair, created int64) int {
	c := &f.config
	switch {
	case c.NIC.Protocol != hwmodel.SRP || f.Ledger.lossy[q.group] || c.Rates: // rates cut a flow into packets anyway
		return math.MaxInt32
	case max(f.now, created) < c.ProtocolStart:
		return c.NIC.MaxPacket
	}
	return c.NIC.LongestRequest()
}

// split has a host post a message that is longer than that in pieces, each a work request of its own.
func (f *Fabric) split(q *queuePair, w *hwmodel.Work) {
	q.piece = uint32(f.longestRequest(q, w.Created))
	if w.Flits > q.piece {
		q.unposted, w.Flits = w.Flits-q.piece, q.piece
	}
}

// offerPiece follows a piece of a split message by the next.
func (f *Fabric) offerPiece(h *host, q *queuePair, w *hwmodel.Work) {
	w.Flits, w.Label = min(q.unposted, q.piece), f.label(h)
	q.unposted -= w.Flits
}
