package switches

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
)

// The banks of rtl/switch_registers.sv.
const (
	bankSeed = iota
	bankRuleFirst
	bankRuleLast
	bankRuleDigit
	bankRulePorts
	bankSteps
	bankLevels
	bankDetours
	bankCounters // the first of them
)

// The banks of rtl/circuit_router.sv.
const (
	bankSideways = bankCounters + counterBanks + iota
	bankTearDown
)

// The banks after those, of rtl/switch_registers.sv again.
const (
	bankFalls = bankTearDown + 1 + iota
	bankExtraWeights
)

// The registers of bankDetours.
const (
	detourRegions = iota
	detourRegion
	detourShift
	detourThreshold
	detourEdges
)

// The counters, from bankCounters up.
const (
	countReceived = iota
	countDropped
	countSent
	counterBanks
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
	case a.bank == bankSeed && a.index == 0:
		s.Reseed(uint32(a.data))
	case a.bank == bankSteps && a.index < p.Ports:
		s.SetSteps(a.index, a.low(p.Ports))
	case a.bank == bankFalls && a.index < len(s.Falls):
		s.SetFalls(a.index, a.low(p.Ports))
	case a.bank == bankExtraWeights && a.index < p.Lanes.Count:
		s.ExtraWeights[a.index] = uint8(a.data)
	case a.bank == bankLevels && a.index < p.Ports:
		s.Levels[a.index] = int32(a.low(bits.Len(uint(p.Buffer))))
	case a.bank == bankSideways && a.index < len(s.Sideways):
		s.Sideways[a.index] = a.low(p.Ports)
	case a.bank == bankTearDown && a.index == 0 && p.hasCircuits():
		s.Circuits.TearDown()
	case a.bank == bankDetours:
		p.storeDetours(&s.Detours, a)
	case a.isToRule(len(s.Routes)):
		p.storeRule(&s.Routes[a.index], a)
	}
}

// isToRule tells whether the register belongs to one of that many rules.
func (a access) isToRule(rules int) bool {
	return bankRuleFirst <= a.bank && a.bank <= bankRulePorts && a.index < rules
}

func (p *switchPins) storeDetours(d *hwmodel.Detours, a access) {
	switch a.index {
	case detourRegions:
		d.Regions = uint16(a.low(p.Format.ViaBits))
	case detourRegion:
		d.Region = uint16(a.low(p.Format.ViaBits))
	case detourShift:
		d.Shift = uint8(a.low(shiftBits))
	case detourThreshold:
		d.Threshold = uint16(a.data)
	case detourEdges:
		d.Edges = a.low(p.Ports)
	}
}

// A register of bankRuleDigit holds, from bit 0 up: the shift, the digit's width, and whether the rule gives a choice.
const (
	shiftBits = 5
	widthBits = 3
	choiceAt  = shiftBits + widthBits
)

func (p *switchPins) storeRule(rule *hwmodel.Rule, a access) {
	switch a.bank {
	case bankRuleFirst:
		rule.First = uint32(a.low(p.AddressBits))
	case bankRuleLast:
		rule.Last = uint32(a.low(p.AddressBits))
	case bankRuleDigit:
		rule.Shift = uint8(a.low(shiftBits))
		rule.DigitBits = uint8(a.low(choiceAt) >> shiftBits)
		rule.Choice = a.data>>choiceAt&1 != 0
	case bankRulePorts:
		rule.Ports = a.low(p.Ports)
	}
}

// writes returns those that load the registers after reset. It leaves out zeros,
// and what this switch has no use for.
func (p *switchPins) writes(r *hwmodel.Registers) []access {
	writes := []access{{bankSeed, 0, uint64(r.Seed)}}
	for i, rule := range r.Routes {
		digit := unit.Bit(rule.Choice)<<choiceAt | uint64(rule.DigitBits)<<shiftBits | uint64(rule.Shift)
		writes = append(writes,
			access{bankRuleFirst, i, uint64(rule.First)},
			access{bankRuleLast, i, uint64(rule.Last)},
			access{bankRuleDigit, i, digit},
			access{bankRulePorts, i, rule.Ports},
		)
	}
	for port := range p.Ports {
		if p.Lanes.Classes() < p.Lanes.Count {
			writes = append(writes, access{bankSteps, port, r.Steps[port]})
		}
		if p.EarlyDrop || p.Marking.Queue > 0 {
			writes = append(writes, access{bankLevels, port, uint64(r.Levels[port])})
		}
	}
	for in, outputs := range r.Sideways {
		writes = append(writes, access{bankSideways, in, outputs})
	}
	for in, outputs := range r.Falls {
		writes = append(writes, access{bankFalls, in, outputs})
	}
	for lane, extra := range r.ExtraWeights {
		writes = append(writes, access{bankExtraWeights, lane, uint64(extra)})
	}
	if d := &r.Detours; d.Regions > 0 {
		writes = append(writes,
			access{bankDetours, detourRegions, uint64(d.Regions)},
			access{bankDetours, detourRegion, uint64(d.Region)},
			access{bankDetours, detourShift, uint64(d.Shift)},
			access{bankDetours, detourThreshold, uint64(d.Threshold)},
			access{bankDetours, detourEdges, d.Edges},
		)
	}
	return slices.DeleteFunc(writes, func(a access) bool { return a.data == 0 })
}
