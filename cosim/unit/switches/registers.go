package switches

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/regmap"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
)

// The banks that stimulus and corners name.
const (
	bankSeed      = regmap.Seed
	bankRulePorts = regmap.RulePorts
	bankSteps     = regmap.Steps
	bankLevels    = regmap.Levels
	bankTearDown  = regmap.TearDown
)

// The counters, from bankCounters up.
const (
	bankCounters  = regmap.Received
	countReceived = regmap.Received - bankCounters
	countDropped  = regmap.Dropped - bankCounters
	countSent     = regmap.Sent - bankCounters
	counterBanks  = countSent + 1
)

// access is a register's address, and the data written to it.
type access struct {
	bank, index int
	data        uint64
}

func (p *switchPins) access(in pins.Frame) access {
	return access{int(in[p.bank.Word]), int(in[p.index.Word]), in[p.writeData.Word]}
}

func (p *switchPins) driveWrite(in pins.Frame, a access) {
	in[p.write.Word] = 1
	in[p.bank.Word] = uint64(a.bank)
	in[p.index.Word] = uint64(a.index)
	in[p.writeData.Word] = a.data
}

// low returns the data as a register of that many bits takes it.
func (a access) low(bits int) uint64 { return a.data & hwmodel.Mask(bits) }

// store applies a write to a switch.
func (p *switchPins) store(s *hwmodel.Switch, a access) {
	switch {
	case a.bank == regmap.Seed && a.index == 0:
		s.Reseed(uint32(a.data))
	case a.bank == regmap.Steps && a.index < p.Ports:
		s.SetSteps(a.index, a.low(p.Ports))
	case a.bank == regmap.Falls && a.index < len(s.Falls):
		s.SetFalls(a.index, a.low(p.Ports))
	case a.bank == regmap.ExtraWeights && a.index < p.Lanes.Count:
		s.ExtraWeights[a.index] = uint8(a.data)
	case a.bank == regmap.Levels && a.index < p.Ports:
		s.Levels[a.index] = int32(a.low(bits.Len(uint(p.Buffer))))
	case a.bank == regmap.Sideways && a.index < len(s.Sideways):
		s.Sideways[a.index] = a.low(p.Ports)
	case a.bank == regmap.TearDown && a.index == 0 && p.hasCircuits():
		s.Circuits.TearDown()
	case a.bank == regmap.Detours:
		p.storeDetours(&s.Detours, a)
	case a.isToRule(len(s.Routes)):
		p.storeRule(&s.Routes[a.index], a)
	}
}

// isToRule tells whether the register belongs to one of that many rules.
func (a access) isToRule(rules int) bool {
	return regmap.RuleFirst <= a.bank && a.bank <= regmap.RulePorts && a.index < rules
}

func (p *switchPins) storeDetours(d *hwmodel.Detours, a access) {
	switch a.index {
	case regmap.DetourRegions:
		d.Regions = uint16(a.low(p.Format.ViaBits))
	case regmap.DetourRegion:
		d.Region = uint16(a.low(p.Format.ViaBits))
	case regmap.DetourShift:
		d.Shift = uint8(a.low(regmap.DigitShift.Bits))
	case regmap.DetourThreshold:
		d.Threshold = uint16(a.data)
	case regmap.DetourEdges:
		d.Edges = a.low(p.Ports)
	}
}

func (p *switchPins) storeRule(rule *hwmodel.Rule, a access) {
	switch a.bank {
	case regmap.RuleFirst:
		rule.First = uint32(a.low(p.AddressBits))
	case regmap.RuleLast:
		rule.Last = uint32(a.low(p.AddressBits))
	case regmap.RuleDigit:
		rule.Shift = uint8(regmap.DigitShift.Of(a.data))
		rule.DigitBits = uint8(regmap.DigitWidth.Of(a.data))
		rule.Choice = regmap.DigitChoice.Of(a.data) != 0
	case regmap.RulePorts:
		rule.Ports = a.low(p.Ports)
	}
}

// writes returns those that load the registers after reset. It leaves out zeros,
// and what this switch has no use for.
func (p *switchPins) writes(r *hwmodel.Registers) []access {
	writes := []access{{regmap.Seed, 0, uint64(r.Seed)}}
	for i, rule := range r.Routes {
		digit := regmap.DigitChoice.With(unit.Bit(rule.Choice)) |
			regmap.DigitWidth.With(uint64(rule.DigitBits)) | regmap.DigitShift.With(uint64(rule.Shift))
		writes = append(writes,
			access{regmap.RuleFirst, i, uint64(rule.First)},
			access{regmap.RuleLast, i, uint64(rule.Last)},
			access{regmap.RuleDigit, i, digit},
			access{regmap.RulePorts, i, rule.Ports},
		)
	}
	for port := range p.Ports {
		if p.Lanes.Classes() < p.Lanes.Count {
			writes = append(writes, access{regmap.Steps, port, r.Steps[port]})
		}
		if p.EarlyDrop || p.Marking.Queue > 0 {
			writes = append(writes, access{regmap.Levels, port, uint64(r.Levels[port])})
		}
	}
	for in, outputs := range r.Sideways {
		writes = append(writes, access{regmap.Sideways, in, outputs})
	}
	for in, outputs := range r.Falls {
		writes = append(writes, access{regmap.Falls, in, outputs})
	}
	for lane, extra := range r.ExtraWeights {
		writes = append(writes, access{regmap.ExtraWeights, lane, uint64(extra)})
	}
	if d := &r.Detours; d.Regions > 0 {
		writes = append(writes,
			access{regmap.Detours, regmap.DetourRegions, uint64(d.Regions)},
			access{regmap.Detours, regmap.DetourRegion, uint64(d.Region)},
			access{regmap.Detours, regmap.DetourShift, uint64(d.Shift)},
			access{regmap.Detours, regmap.DetourThreshold, uint64(d.Threshold)},
			access{regmap.Detours, regmap.DetourEdges, d.Edges},
		)
	}
	return slices.DeleteFunc(writes, func(a access) bool { return a.data == 0 })
}
