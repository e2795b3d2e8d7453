// Package transport declares the arithmetic of two congestion controls as units: dcqcn_rate and nscc_window.
// A scenario sizes them as it does the NIC that has them. Importing it registers them.
package transport

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// protocol names the one that a unit is a part of. Its keys size the unit, whichever the scenario's NICs have.
type protocol string

// in returns the scenario with this protocol.
func (p protocol) in(s *scenario.Scenario) (*scenario.Scenario, error) {
	if s.NIC.Protocol == string(p) {
		return s, nil
	}
	return s.Build("nic.protocol=" + string(p))
}

func (p protocol) check(s *scenario.Scenario) error {
	_, err := p.in(s)
	return err
}

// nic returns the NIC of a scenario that has passed the check.
func (p protocol) nic(s *scenario.Scenario) hwmodel.NICConfig { return must.Get(p.in(s)).Fabric().NIC }

// sizeParams lists the parameters that both units begin with.
func sizeParams(nic *hwmodel.NICConfig) []pins.Param {
	return unit.Params("Flows", nic.Slots, "MaxPacket", nic.MaxPacket)
}

// readSizes reads them back.
func readSizes(d *unit.Declaration) (flows, maxPacket int) {
	return d.Number("Flows", 2, hwmodel.MaxSlots), d.Number("MaxPacket", 1, 256)
}

// flowPins holds the pins by which both units name flows.
type flowPins struct{ flow, forget pins.Pin }

// declareFlows declares them. The pin flow counts while the named one is high.
func declareFlows(d *unit.Declaration, flows int, when string) flowPins {
	return flowPins{
		flow:   d.Input(pins.Pin{Name: "flow", Bits: unit.BitsFor(flows), When: when}),
		forget: d.Input(pins.Pin{Name: "forget", Bits: flows}),
	}
}

func (p *flowPins) flows() int { return p.forget.Bits }

// named returns the flow on the pins.
func (p *flowPins) named(in pins.Frame) (int, error) {
	flow := int(in[p.flow.Word])
	if flow >= p.flows() {
		return 0, unit.Illegal("it names flow %d of %d", flow, p.flows())
	}
	return flow, nil
}

// forgets tells whether the pins have a flow start afresh.
func (p *flowPins) forgets(in pins.Frame, flow int) bool {
	return mask.Has(p.forget.Of(in)[flow/64], flow%64)
}

// forgetFlows drops the states of those flows.
func forgetFlows[State any](p *flowPins, in pins.Frame, states map[int]State) {
	for word, forgotten := range p.forget.Of(in) {
		for place := range mask.Members(forgotten) {
			delete(states, 64*word+place)
		}
	}
}

// flowStimulus keeps to one flow in some spells, so that its state moves far, and in others forgets flows.
type flowStimulus struct {
	unit.Spells
	favourite        int
	varies, restarts bool
}

func (s *flowStimulus) beginSpell(p *flowPins) {
	if s.OneIn(8) {
		s.favourite = s.Below(p.flows())
	}
	s.varies = s.OneIn(3)
	s.restarts = !s.IsLong() && s.OneIn(6)
}

func (s *flowStimulus) driveFlows(p *flowPins, in pins.Frame) {
	in[p.flow.Word] = uint64(s.drawFlow(p))
	forget := p.forget.Of(in)
	clear(forget)
	if s.restarts && s.OneIn(8) {
		flow := s.drawFlow(p)
		forget[flow/64] = mask.Of(flow % 64)
	}
}

func (s *flowStimulus) drawFlow(p *flowPins) int {
	if s.varies {
		return s.Below(p.flows())
	}
	return s.favourite
}

func (s *flowStimulus) Reset()                   {}
func (s *flowStimulus) Observe(pins.Frame) error { return nil }
