package hwmodel

import "cmp"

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

// applicationOf returns a queue pair's application, which goes by the number of its first queue pair.
func (p *Pacing) applicationOf(pair int) int { return runs(p.Joins).startOf(pair) }

// pairsOf returns an application's queue pairs.
func (p *Pacing) pairsOf(application int) Set { return runs(p.Joins).from(application) }

// Paced tells whether a queue pair needs tokens.
func (p *Pacing) Paced(pair int) bool { return p.Weights[p.applicationOf(pair)] != 0 }

// share returns what an application gets in its turn.
func (p *Pacing) share(application int) token {
	weight := int64(p.Weights[application])
	return token{flits: weight * p.TokenFlits, ops: weight * p.TokenOps}
}

// TokenPacer is the twin of rtl/token_pacer.sv. It earns credit at a rate, and hands it out to
// the applications in turn as tokens, which their queue pairs spend.
type TokenPacer struct {
	bank  int64 // tokens that it can save
	grace int64 // flits of missed turns that it makes up for

	// The credit, in flits times Unity, grows between Ticks.
	credit     int64 // at the last Tick,
	since      int64 // which was in this cycle
	rate       int64
	mostCredit int64

	// The round of the applications.
	round   RRArbiter
	present Set     // those that were served, and have not missed more than grace since
	behind  Set     // those of them that have missed a turn
	missed  []int64 // by application: the flits of a token for each such turn

	tokens    []token // by application
	holders   Set     // the applications with some of a token left
	preferred Set     // of each application, the queue pair that spends first
}

// token is what an application has left to spend.
type token struct{ flits, ops int64 }

// NewTokenPacer returns one as after reset. It saves up to bank tokens, and makes
// up for missed turns of up to grace flits.
func NewTokenPacer(pairs, bank, grace int) *TokenPacer {
	return &TokenPacer{
		bank: int64(bank), grace: int64(grace),
		missed: make([]int64, pairs), tokens: make([]token, pairs),
	}
}

func (t *TokenPacer) creditAt(now int64) int64 {
	return min(t.credit+t.rate*(now-t.since), t.mostCredit)
}

// demand is what the requests of one cycle ask of a pacer.
type demand struct {
	open    Set   // the queue pairs that need no new token
	waiting Set   // the applications that do
	price   int64 // the credit at which one of those is served
}

func (t *TokenPacer) demandOf(p *Pacing, valid Set) (d demand) {
	var spending Set // applications
	for rest := valid; rest != 0; {
		application := p.applicationOf(rest.First())
		own := rest & p.pairsOf(application)
		rest &^= own
		switch {
		case p.Weights[application] == 0:
			d.open |= own
		case t.holders.Has(application):
			d.open |= cmp.Or(own&t.preferred, own)
			spending.Add(application)
		default:
			d.waiting.Add(application)
		}
	}
	// One that is still spending keeps its place in the round until the bank is full.
	d.price = p.TokenFlits * Unity
	if d.waiting != 0 && spending.Has(t.firstInLine(d.waiting|spending)) {
		d.price *= t.bank
	}
	return d
}

// firstInLine chooses among some applications. Those that are behind go before the others.
func (t *TokenPacer) firstInLine(applications Set) int {
	return t.round.Grant(uint64(cmp.Or(applications&t.behind, applications)))
}

// Open returns those of the queue pairs with a request that are open in cycle now. It
// also returns the first cycle from now that needs a Tick, if no input changes.
func (t *TokenPacer) Open(now int64, p *Pacing, valid uint64) (open uint64, next int64) {
	d := t.demandOf(p, Set(valid))
	lack := d.price - t.creditAt(now)
	switch {
	case d.waiting == 0 || lack > 0 && t.rate == 0:
		next = Never
	case lack > 0:
		next = now + (lack+t.rate-1)/t.rate
	default:
		next = now
	}
	return uint64(d.open), next
}

// Tick is the clock edge after cycle now, in which the NIC took that many flits from the queue pair
// taken, or from NoPair. It is due in any cycle in which an input changes, and in those that Open names.
func (t *TokenPacer) Tick(now int64, p *Pacing, valid uint64, taken, flits int) (served bool) {
	// Earn.
	t.credit = t.creditAt(now)
	t.since = now
	t.rate = p.Rate
	t.mostCredit = t.bank * p.TokenFlits * Unity

	// Hand out a token.
	if t.credit >= p.TokenFlits*Unity {
		d := t.demandOf(p, Set(valid))
		served = d.waiting != 0 && t.credit >= d.price
		if served {
			t.serve(p, t.firstInLine(d.waiting), Set(valid))
		}
	}

	// Spend. A token never holds more than the present settings give.
	if taken != NoPair && p.Paced(taken) {
		spender := p.applicationOf(taken)
		left, share := t.tokens[spender], p.share(spender)
		t.setToken(spender, token{flits: min(left.flits, share.flits) - int64(flits), ops: min(left.ops, share.ops) - 1})
	}
	return served
}

// serve gives an application its share, less what it overspent.
func (t *TokenPacer) serve(p *Pacing, application int, valid Set) {
	share := p.share(application)
	t.credit -= share.flits * Unity
	overspent := max(-t.tokens[application].flits, 0)
	t.setToken(application, token{flits: share.flits - overspent, ops: share.ops})
	t.advanceRound(application, p.TokenFlits)
	t.preferNext(p.pairsOf(application), valid)
}

func (t *TokenPacer) setToken(application int, left token) {
	t.tokens[application] = left
	t.holders.Remove(application)
	if left.flits > 0 && left.ops > 0 {
		t.holders.Add(application)
	}
}

// advanceRound moves on to an application, and those that it passes miss their turn.
// One that is behind is served outside the round.
func (t *TokenPacer) advanceRound(winner int, tokenFlits int64) {
	if t.behind.Has(winner) {
		t.setMissed(winner, max(t.missed[winner]-tokenFlits, 0))
		return
	}
	t.present.Add(winner)
	for {
		next := t.round.Grant(uint64(t.present))
		t.round.Advance(next)
		if next == winner {
			return
		}
		t.setMissed(next, t.missed[next]+tokenFlits)
	}
}

// setMissed takes an application that has missed more than the grace for one that has left.
func (t *TokenPacer) setMissed(application int, flits int64) {
	if flits > t.grace {
		t.present.Remove(application)
		flits = 0
	}
	t.missed[application] = flits
	t.behind.Remove(application)
	if flits > 0 {
		t.behind.Add(application)
	}
}

// preferNext passes the preference among an application's queue pairs to the next that has a request.
func (t *TokenPacer) preferNext(own, valid Set) {
	start := 0
	if previous := t.preferred & own; previous != 0 {
		start = previous.First() + 1
	}
	t.preferred &^= own
	t.preferred.Add((valid & own).FirstFrom(start))
}
