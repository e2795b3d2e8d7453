package shaping

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "token_pacer",
		Summary:  "shares Justitia's tokens among applications",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			chunk := s.Flits(s.NIC.Justitia.ChunkBytes)
			return unit.Params(
				"QueuePairs", s.Switch.Ports,
				"TokenBits", bits.Len(uint(chunk)),
				"Bank", s.NIC.Justitia.Bank,
				"Grace", 2*chunk,
			)
		},
		Declare: declarePacer,
	})
}

// PacingPins holds the inputs that carry a hwmodel.Pacing.
type PacingPins struct{ rate, tokenFlits, tokenOps, joins, weight pins.Pin }

// DeclarePacing declares them.
func DeclarePacing(d *unit.Declaration, pairs, tokenBits int) PacingPins {
	return PacingPins{
		rate:       d.Input(pins.Pin{Name: "rate", Bits: 17}),
		tokenFlits: d.Input(pins.Pin{Name: "token_flits", Bits: tokenBits}),
		tokenOps:   d.Input(pins.Pin{Name: "token_ops", Bits: tokenBits}),
		joins:      d.Input(pins.Pin{Name: "joins", Bits: pairs}),
		weight:     d.Input(pins.Pin{Name: "weight", Count: pairs, Bits: 8}),
	}
}

// Read takes the settings off the pins.
func (p *PacingPins) Read(in pins.Frame, to *hwmodel.Pacing) {
	to.Rate = int64(in[p.rate.Word])
	to.TokenFlits = int64(in[p.tokenFlits.Word])
	to.TokenOps = int64(in[p.tokenOps.Word])
	to.Joins = in[p.joins.Word]
	for pair := range to.Weights {
		to.Weights[pair] = uint8(p.weight.Get(in, pair))
	}
}

// Drive puts them on.
func (p *PacingPins) Drive(from *hwmodel.Pacing, in pins.Frame) {
	in[p.rate.Word] = uint64(from.Rate)
	in[p.tokenFlits.Word] = uint64(from.TokenFlits)
	in[p.tokenOps.Word] = uint64(from.TokenOps)
	in[p.joins.Word] = from.Joins
	for pair, weight := range from.Weights {
		in.Put(p.weight.At(pair), p.weight.Bits, uint64(weight))
	}
}

// CheckTokens refuses to spend one that buys nothing.
func CheckTokens(p *hwmodel.Pacing, taken int) error {
	if taken != hwmodel.NoPair && p.Paced(taken) && min(p.TokenFlits, p.TokenOps) == 0 {
		return unit.Illegal("a token of %d flits and %d operations is spent", p.TokenFlits, p.TokenOps)
	}
	return nil
}

type pacerPins struct {
	gatePins
	settings            PacingPins
	valid, flits, paced pins.Pin
	pairs, bank, grace  int
}

func declarePacer(d *unit.Declaration) {
	p := new(pacerPins)
	p.pairs = d.Number("QueuePairs", 1, hwmodel.MaxPairs)
	tokenBits := d.Number("TokenBits", 1, hwmodel.TokenBits)
	p.bank = d.Number("Bank", 1, 255)
	p.grace = d.Number("Grace", 0, hwmodel.MaxGrace)
	p.settings = DeclarePacing(d, p.pairs, tokenBits)
	p.valid = d.Input(pins.Pin{Name: "valid", Bits: p.pairs})
	p.taken = d.Input(pins.Pin{Name: "taken", Bits: p.pairs})
	p.flits = d.Input(pins.Pin{Name: "flits", Bits: tokenBits})
	p.paced = d.Output(pins.Pin{Name: "paced", Bits: p.pairs})
	p.open = d.Output(pins.Pin{Name: "open", Bits: p.pairs})
	d.NewTwin = func() unit.Twin { return &pacerTwin{pacerPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus {
		s := newGateStimulus(d, p.gatePins, &pacerTwin{Counter: uncounted(), pacerPins: p})
		s.driveRest = p.pacingDriver()
		return s
	}
}

// pacingDriver draws the settings now and then, and pieces that a token can pay for.
func (p *pacerPins) pacingDriver() func(*unit.Spells, pins.Frame, bool) {
	pacing := hwmodel.NewSettings(p.pairs).Pacing
	tokenBits := p.flits.Bits
	return func(s *unit.Spells, in pins.Frame, spellBegins bool) {
		if spellBegins && (pacing.TokenOps == 0 || s.OneIn(2)) {
			drawPacing(s, &pacing, tokenBits)
		}
		p.settings.Drive(&pacing, in)
		in[p.flits.Word] = min(drawSize(s, tokenBits+1), uint64(pacing.TokenFlits))
	}
}

// drawPacing mostly keeps tokens small and rates high, so that many are made.
func drawPacing(s *unit.Spells, p *hwmodel.Pacing, tokenBits int) {
	p.Rate = int64(s.Below(2 * hwmodel.Unity))
	p.TokenFlits = int64(drawSize(s, tokenBits))
	p.TokenOps = int64(drawSize(s, tokenBits))
	if s.OneIn(2) {
		p.Rate = drawNearWhole(s, p.Rate) % (2 * hwmodel.Unity)
	}
	p.Joins = s.Sparse(1+s.Below(2)) & hwmodel.Mask(len(p.Weights))
	for pair := range p.Weights {
		p.Weights[pair] = uint8(s.Below(4))
		if s.OneIn(32) {
			p.Weights[pair] = uint8(drawSize(s, 8))
		}
	}
}

type pacerTwin struct {
	unit.Counter
	*pacerPins
	pacing hwmodel.Pacing
	core   *hwmodel.TokenPacer
	now    int64
}

func (t *pacerTwin) Reset() {
	t.pacing = hwmodel.NewSettings(t.pairs).Pacing
	t.core = hwmodel.NewTokenPacer(t.pairs, t.bank, t.grace)
	t.now = 0
}

func (t *pacerTwin) Eval(in, out pins.Frame) {
	t.settings.Read(in, &t.pacing)
	out[t.open.Word], _ = t.core.Open(t.now, &t.pacing, in[t.valid.Word])
	for pair := range t.pairs {
		out[t.paced.Word] |= mask.If(t.pacing.Paced(pair), pair)
	}
}

func (t *pacerTwin) Tick(in, out pins.Frame) error {
	if err := t.checkTaken(in, out); err != nil {
		return err
	}
	taken := TakenPair(in[t.taken.Word])
	if err := CheckTokens(&t.pacing, taken); err != nil {
		return err
	}
	handedOut := t.core.Tick(t.now, &t.pacing, in[t.valid.Word], taken, int(in[t.flits.Word]))
	if handedOut {
		t.Events.Grants++
	}
	t.now++
	return nil
}

func (t *pacerTwin) Mend(in, scratch pins.Frame) { t.mendTaken(t, in, scratch) }

func (t *pacerTwin) Corners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	c.Counted("tokens handed out", &t.Events.Grants)
	c.When("several wait for tokens", func() bool { return mask.Several(now.In(&t.valid) &^ now.Out(&t.open)) })
	c.When("token spent", func() bool { return last.In(&t.taken)&now.Out(&t.paced)&^now.Out(&t.open) != 0 })
	c.When("piece of a joined queue pair", func() bool {
		joined := now.In(&t.settings.joins) &^ 1 // the first has none before it to join
		return now.In(&t.taken)&now.Out(&t.paced)&joined != 0
	})
}
