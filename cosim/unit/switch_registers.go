package unit

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// The banks of rtl/registers.sv.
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
	in[p.write.Word], in[p.bank.Word], in[p.index.Word], in[p.writeData.Word] = 1, uint64(a.bank), uint64(a.index), a.data
}

// store applies a write to a switch.
func (p *switchPins) store(s *hwmodel.Switch, a access) {
	low := func(bits int) uint64 { return a.data & hwmodel.Mask(bits) }
	switch d := &s.Detours; {
	case a.bank == bankSeed && a.index == 0:
		s.Reseed(uint32(a.data))
	case a.bank == bankSteps && a.index < p.Ports:
		s.SetSteps(a.index, low(p.Ports))
	case a.bank == bankLevels && a.index < p.Ports:
		s.Levels[a.index] = int32(low(bits.Len(uint(p.Buffer))))
	case a.bank == bankSideways && a.index < len(s.Sideways):
		s.Sideways[a.index] = low(p.Ports)
	case a.bank == bankTearDown && a.index == 0 && s.Circuits != nil:
		s.Circuits.TearDown()
	case a.bank == bankDetours:
		switch a.index {
		case detourRegions:
			d.Regions = uint16(low(p.viaBits))
		case detourRegion:
			d.Region = uint16(low(p.viaBits))
		case detourShift:
			d.Shift = uint8(low(5))
		case detourThreshold:
			d.Threshold = uint16(a.data)
		case detourEdges:
			d.Edges = low(p.Ports)
		}
	case a.index < len(s.Routes):
		switch rule := &s.Routes[a.index]; a.bank {
		case bankRuleFirst:
			rule.First = uint32(low(p.addressBits))
		case bankRuleLast:
			rule.Last = uint32(low(p.addressBits))
		case bankRuleDigit:
			rule.Shift, rule.DigitBits, rule.Choice = uint8(low(5)), uint8(a.data>>5&7), a.data>>8&1 != 0
		case bankRulePorts:
			rule.Ports = low(p.Ports)
		}
	}
}

// writes returns those that load the registers after reset. It leaves out zeros,
// and what this switch has no use for.
func (p *switchPins) writes(r *hwmodel.Registers) []access {
	writes := []access{{bankSeed, 0, uint64(r.Seed)}}
	for i, rule := range r.Routes {
		writes = append(writes,
			access{bankRuleFirst, i, uint64(rule.First)}, access{bankRuleLast, i, uint64(rule.Last)},
			access{bankRuleDigit, i, flag(rule.Choice)<<8 | uint64(rule.DigitBits)<<5 | uint64(rule.Shift)}, access{bankRulePorts, i, rule.Ports})
	}
	for port := range p.Ports {
		if p.Lanes.Classes() < p.lanes {
			writes = append(writes, access{bankSteps, port, r.Steps[port]})
		}
		if p.EarlyDrop || p.Marking.Queue > 0 {
			writes = append(writes, access{bankLevels, port, uint64(r.Levels[port])})
		}
	}
	for in, outputs := range r.Sideways {
		writes = append(writes, access{bankSideways, in, outputs})
	}
	if d := &r.Detours; d.Regions > 0 {
		for index, data := range []uint64{uint64(d.Regions), uint64(d.Region), uint64(d.Shift), uint64(d.Threshold), d.Edges} {
			writes = append(writes, access{bankDetours, index, data})
		}
	}
	return slices.DeleteFunc(writes, func(a access) bool { return a.data == 0 })
}
