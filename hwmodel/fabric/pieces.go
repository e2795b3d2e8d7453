package fabric

import "hwsim/hwmodel"

// split has a host post a message in pieces, each a work request of its own: single packets
// if SRP has yet to start, and single reservations if it has a window.
func (f *Fabric) split(q *queuePair, w *hwmodel.Work) {
	c := &f.config
	if c.NIC.Protocol != hwmodel.SRP || f.Ledger.lossy[q.group] || c.Rates { // rates cut a flow into packets anyway
		return
	}
	q.piece = uint32(c.NIC.LongestRequest())
	if max(f.now, w.Created) < c.ProtocolStart {
		q.piece = uint32(c.NIC.MaxPacket)
	}
	if w.Flits > q.piece {
		q.unposted, w.Flits = w.Flits-q.piece, q.piece
	}
}

// offerPiece follows a piece of a split message by the next.
func (f *Fabric) offerPiece(h *host, q *queuePair, w *hwmodel.Work) {
	w.Flits, w.Label = min(q.unposted, q.piece), f.label(h)
	q.unposted -= w.Flits
}
