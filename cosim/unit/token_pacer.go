package unit

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var tokenPacerUnit = &Unit{
	Name: "token_pacer", Summary: "shares Justitia's tokens among applications", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		j := &s.NIC.Justitia
		return []any{"QueuePairs", s.Switch.Ports, "TokenBits", bits.Len(uint(s.Flits(j.ChunkBytes))), "Bank", j.Bank, "Grace", 2 * s.Flits(j.ChunkBytes)}
	},
	declare: func(n *Instance) {
		pairs, tokenBits, bank := n.number("QueuePairs", 1, hwmodel.MaxPairs), n.number("TokenBits", 1, hwmodel.TokenBits), n.number("Bank", 1, 255)
		grace := n.number("Grace", 0, hwmodel.MaxGrace)
		p := pacerPins{
			pacingPins: declarePacing(n, pairs, tokenBits), valid: n.input("valid", pairs), taken: n.input("taken", pairs), flits: n.input("flits", tokenBits),
			paced: n.output("paced", pairs), open: n.output("open", pairs),
		}
		n.newTwin = func() twin {
			return &pacerTwin{pacerPins: p, bank: bank, grace: grace, pacing: hwmodel.NewSettings(pairs).Pacing}
		}
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus {
			pacing := hwmodel.NewSettings(pairs).Pacing
			return newGateStimulus(n, s, func(in pins.Frame, begins bool) {
				if begins && (pacing.TokenOps == 0 || s.OneIn(2)) {
					drawPacing(s, &pacing, tokenBits)
				}
				p.drive(&pacing, in)
				in[p.flits.Word] = min(s.drawSize(tokenBits+1), uint64(pacing.TokenFlits))
			})
		}
	},
}

// drawPacing mostly keeps tokens small and rates high, so that many are made.
func drawPacing(s *spells, p *hwmodel.Pacing, tokenBits int) {
	p.Rate, p.TokenFlits, p.TokenOps = int64(s.Below(2*hwmodel.Unity)), int64(s.drawSize(tokenBits)), int64(s.drawSize(tokenBits))
	if s.OneIn(2) {
		p.Rate = s.drawNear(p.Rate) % (2 * hwmodel.Unity)
	}
	p.Joins = s.sparse(1+s.Below(2)) & hwmodel.Mask(len(p.Weights))
	for pair := range p.Weights {
		if p.Weights[pair] = uint8(s.Below(4)); s.OneIn(32) {
			p.Weights[pair] = uint8(s.drawSize(8))
		}
	}
}

// drawNear returns the whole number below one in 65536ths, or the least step from that. There sums tie, or just fail to.
func (s *spells) drawNear(fixed int64) int64 {
	return max(fixed&^(hwmodel.Unity-1)+[...]int64{-1, 0, 0, 1}[s.Below(4)], 0)
}

// pacingPins holds those of a hwmodel.Pacing.
type pacingPins struct{ rate, tokenFlits, tokenOps, joins, weight pins.Pin }

func declarePacing(n *Instance, pairs, tokenBits int) pacingPins {
	return pacingPins{
		n.input("rate", 17), n.input("token_flits", tokenBits), n.input("token_ops", tokenBits), n.input("joins", pairs),
		n.Inputs.Add(pins.Pin{Name: "weight", Count: pairs, Bits: 8}),
	}
}

func (p *pacingPins) read(in pins.Frame, to *hwmodel.Pacing) {
	to.Rate, to.TokenFlits, to.TokenOps, to.Joins = int64(in[p.rate.Word]), int64(in[p.tokenFlits.Word]), int64(in[p.tokenOps.Word]), in[p.joins.Word]
	for pair := range to.Weights {
		to.Weights[pair] = uint8(p.weight.Get(in, pair))
	}
}

func (p *pacingPins) drive(from *hwmodel.Pacing, in pins.Frame) {
	in[p.rate.Word], in[p.tokenFlits.Word], in[p.tokenOps.Word], in[p.joins.Word] = uint64(from.Rate), uint64(from.TokenFlits), uint64(from.TokenOps), from.Joins
	for pair, weight := range from.Weights {
		in.Put(p.weight.At(pair), p.weight.Bits, uint64(weight))
	}
}

// checkTokens refuses to spend one that buys nothing.
func checkTokens(p *hwmodel.Pacing, taken int) error {
	if taken != hwmodel.NoPair && p.Paced(taken) && min(p.TokenFlits, p.TokenOps) == 0 {
		return unlawful("a token of %d flits and %d operations is spent", p.TokenFlits, p.TokenOps)
	}
	return nil
}

type pacerPins struct {
	pacingPins
	valid, taken, flits, paced, open pins.Pin
}

type pacerTwin struct {
	pacerPins
	bank, grace int
	pacing      hwmodel.Pacing
	pacer       *hwmodel.TokenPacer
	now         int64
}

func (t *pacerTwin) reset(pins.Frame) {
	t.pacer, t.now = hwmodel.NewTokenPacer(t.open.Bits, t.bank, t.grace), 0
}

func (t *pacerTwin) eval(in, out pins.Frame) {
	t.read(in, &t.pacing)
	out[t.open.Word], _ = t.pacer.Open(t.now, &t.pacing, in[t.valid.Word])
	for pair := range t.open.Bits {
		out[t.paced.Word] |= flag(t.pacing.Paced(pair)) << pair
	}
}

func (t *pacerTwin) tick(in, out pins.Frame, events *Events) error {
	taken := in[t.taken.Word]
	if err := checkTaken(taken, out[t.open.Word]); err != nil {
		return err
	} else if err = checkTokens(&t.pacing, takenPair(taken)); err != nil {
		return err
	}
	events.Grants += int64(flag(t.pacer.Tick(t.now, &t.pacing, in[t.valid.Word], takenPair(taken), int(in[t.flits.Word]))))
	t.now++
	return nil
}
