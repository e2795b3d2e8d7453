package fabric

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
)

// shaper stands between a host's work requests and its NIC, as in rtl/shaped_nic.sv.
type shaper struct {
	hwmodel.Shaper
	pieces []hwmodel.Work // what the NIC sees, by queue pair
	valid  uint64         // the queue pairs that had a request at the last clock edge
}

func newShaper(c *Config, h *host.Host) *shaper {
	return &shaper{
		Shaper: hwmodel.NewShaper(&c.Shaper, len(h.Pairs), c.NIC.MaxPacket),
		pieces: slices.Clone(h.AllRequests()),
	}
}

// show lets the NIC see the pieces that are open in a cycle. It returns the queue pairs whose
// request is on the pins, and the next cycle in which either may change.
func (s *shaper) show(cycle int64, requests []hwmodel.Work) (valid uint64, next int64) {
	next = hwmodel.Never
	for pair := range requests {
		if from := requests[pair].Created; from <= cycle {
			valid |= 1 << (pair % hwmodel.MaxPairs)
		} else {
			next = min(next, from)
		}
	}
	open, opens := s.Open(cycle, valid)
	for pair := range requests {
		piece := &s.pieces[pair]
		if open&(1<<(pair%hwmodel.MaxPairs)) == 0 {
			piece.Created = hwmodel.Never
			continue
		}
		*piece = requests[pair]
		piece.Flits, _ = s.Piece(pair, piece.Flits)
	}
	return valid, min(next, opens)
}

// admitPiece runs the clock edge before this cycle, at which the NIC may take a piece from its shaper.
func (f *Fabric) admitPiece(n *node) {
	s, edge := n.shaper, f.now-1
	s.valid, _ = s.show(edge, n.host.Requests)
	pair, slot, ok := n.nic.Choose(f.now, s.pieces)
	if !ok {
		s.Tick(edge, s.valid, hwmodel.NoPair, 0, false)
		return
	}
	flits, last := s.Piece(pair, n.host.Requests[pair].Flits)
	s.Tick(edge, s.valid, pair, flits, last)
	piece := f.takePiece(n, pair, flits, last)
	n.nic.Admit(f.now, pair, slot, &piece)
}

// takePiece tells a host that its NIC takes a piece of a request, and returns that with its message's accounts.
func (f *Fabric) takePiece(n *node, pair int, flits uint32, last bool) hwmodel.Work {
	q, piece := &n.host.Pairs[pair], n.host.Requests[pair]
	piece.Created, piece.Flits = q.Front.Created, flits
	if last {
		f.Ledger.taken(q)
		q.Taken()
	} else {
		q.PieceTaken()
	}
	return piece
}

// shapedWake returns the next cycle after now in which the NIC or its shaper may have something to do.
func (n *node) shapedWake(now int64) int64 {
	s := n.shaper
	valid, change := s.show(now, n.host.Requests)
	if valid != s.valid {
		change = now
	}
	wake := n.nic.Wake(now, s.pieces)
	if change < wake {
		return change + 1 // a cycle's pins count at the edge that ends it
	}
	return wake
}
