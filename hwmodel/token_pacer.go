package hwmodel

import (
	"cmp"
	"math/bits"
)

// Unity is 1 in the fixed point of rates and gaps.
const Unity = 1 << 16

// MaxGrace bounds that of a token pacer.
const MaxGrace = 2 << TokenBits

// NoPair stands for a cycle in which no piece is taken.
const NoPair = -1

// Pacing is what software sets at a token pacer.
type Pacing struct {
	Rate       int64 // flits per cycle, times Unity
	TokenFlits int64
	TokenOps   int64
	Joins      uint64  // the queue pairs that belong to the application of the one before
	Weights    []uint8 // by queue pair; an application has that of its first, and is not paced if it is 0
}

// first returns the first queue pair of another's application.
func (p *Pacing) first(pair int) int { return bits.Len64((^p.Joins|1)&Mask(pair+1)) - 1 }

// pairs returns those of an application.
func (p *Pacing) pairs(application int) uint64 {
	return Mask(1+bits.TrailingZeros64(^(p.Joins>>application>>1))) << application
}

// Paced tells whether a queue pair needs tokens.
func (p *Pacing) Paced(pair int) bool { return p.Weights[p.first(pair)] != 0 }

// TokenPacer is the twin of rtl/token_pacer.sv.
type TokenPacer struct {
	bank       int64
	grace      int64
	credit     int64 // flits times Unity, in cycle since
	since      int64
	rate, most int64 // by which it has grown from then
	turn       RRArbiter
	holders    uint64  // applications, by their first queue pair
	turns      uint64  // the queue pairs that go first in their application
	present    uint64  // applications that were served, and have not missed more than grace since
	behind     uint64  // those of them that have missed a turn
	missed     []int64 // by application: the flits of a token for each such turn
	tokens     []token
}

// token is what an application has left to spend.
type token struct{ flits, ops int64 }

// NewTokenPacer returns one as after reset, which saves up to bank tokens, and makes up for missed turns of up to grace flits.
func NewTokenPacer(pairs, bank, grace int) *TokenPacer {
	return &TokenPacer{bank: int64(bank), grace: int64(grace), missed: make([]int64, pairs), tokens: make([]token, pairs)}
}

func (t *TokenPacer) creditAt(now int64) int64 { return min(t.credit+t.rate*(now-t.since), t.most) }

// sort returns the queue pairs with a request that are open, the applications that wait, and the
// credit at which one of them is served: a token, or a full bank if the next in line is still spending.
func (t *TokenPacer) sort(p *Pacing, pairs uint64) (open, waiting uint64, need int64) {
	var spending uint64
	for pairs != 0 {
		first := p.first(lowest(pairs))
		own := pairs & p.pairs(first)
		switch pairs &^= own; {
		case p.Weights[first] == 0:
			open |= own
		case t.holders&bit(first) == 0:
			waiting |= bit(first)
		default:
			open, spending = open|cmp.Or(own&t.turns, own), spending|bit(first)
		}
	}
	if need = p.TokenFlits * Unity; waiting != 0 && spending&bit(t.next(waiting|spending)) != 0 {
		need *= t.bank
	}
	return open, waiting, need
}

// next returns the first in line of some applications. Those that are behind go before the others.
func (t *TokenPacer) next(applications uint64) int {
	return t.turn.Grant(cmp.Or(applications&t.behind, applications))
}

// Open returns those of the queue pairs with a request that are open in cycle now. It
// also returns the first cycle from now that needs a Tick, if no input changes.
func (t *TokenPacer) Open(now int64, p *Pacing, valid uint64) (open uint64, next int64) {
	open, waiting, need := t.sort(p, valid)
	switch lack := need - t.creditAt(now); {
	case waiting == 0 || lack > 0 && t.rate == 0:
		return open, Never
	case lack > 0:
		return open, now + (lack+t.rate-1)/t.rate
	}
	return open, now
}

// Tick is the clock edge after cycle now, in which a piece of taken was. It is due
// in any cycle in which an input changes, and in those that Open names.
func (t *TokenPacer) Tick(now int64, p *Pacing, valid uint64, taken, flits int) (served bool) {
	t.credit = t.creditAt(now)
	if t.credit >= p.TokenFlits*Unity {
		if _, waiting, need := t.sort(p, valid); waiting != 0 && t.credit >= need {
			winner := t.next(waiting)
			share := p.share(winner)
			t.advance(winner, p.TokenFlits)
			t.passTurn(p.pairs(winner), valid)
			t.credit, served = t.credit-share.flits*Unity, true
			t.set(winner, token{min(t.tokens[winner].flits, 0) + share.flits, share.ops})
		}
	}
	t.since, t.rate, t.most = now, p.Rate, t.bank*p.TokenFlits*Unity
	if taken != NoPair && p.Paced(taken) {
		spender := p.first(taken)
		left, share := t.tokens[spender], p.share(spender)
		t.set(spender, token{min(left.flits, share.flits) - int64(flits), min(left.ops, share.ops) - 1})
	}
	return served
}

// advance moves the round on to an application, and those that it passes miss their turn.
// One that is behind is served outside the round.
func (t *TokenPacer) advance(winner int, flits int64) {
	if t.behind&bit(winner) != 0 {
		t.owe(winner, max(t.missed[winner]-flits, 0))
		return
	}
	t.present |= bit(winner)
	for passed := t.turn.Grant(t.present); passed != winner; passed = t.turn.Grant(t.present) {
		t.owe(passed, t.missed[passed]+flits)
		t.turn.Advance(passed)
	}
	t.turn.Advance(winner)
}

// owe notes what an application has missed. One that has missed too much has left.
func (t *TokenPacer) owe(application int, flits int64) {
	if flits > t.grace {
		flits, t.present = 0, t.present&^bit(application)
	}
	t.missed[application] = flits
	if t.behind &^= bit(application); flits > 0 {
		t.behind |= bit(application)
	}
}

// passTurn moves an application's turn to its next queue pair that has a request.
func (t *TokenPacer) passTurn(own, valid uint64) {
	var next RRArbiter
	if had := t.turns & own; had != 0 {
		next.Advance(lowest(had))
	}
	t.turns = t.turns&^own | bit(next.Grant(valid&own))
}

// share returns what an application gets in its turn.
func (p *Pacing) share(application int) token {
	weight := int64(p.Weights[application])
	return token{weight * p.TokenFlits, weight * p.TokenOps}
}

func (t *TokenPacer) set(application int, left token) {
	t.tokens[application] = left
	if t.holders &^= bit(application); left.flits > 0 && left.ops > 0 {
		t.holders |= bit(application)
	}
}
