package unit

import (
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
	bankCounters = 8 // the first of them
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

// tables holds the registers that route packets.
type tables struct {
	routes hwmodel.RouteTable
	steps  [hwmodel.MaxPorts]uint64 // by input, a mask of outputs
}

func (p *switchPins) newTables() tables { return tables{routes: make(hwmodel.RouteTable, p.rules)} }

func (t *tables) store(p *switchPins, a access) {
	if a.bank == bankSteps && a.index < p.Ports {
		t.steps[a.index] = a.data & hwmodel.Mask(p.Ports)
	}
	if a.index >= len(t.routes) {
		return
	}
	switch rule := &t.routes[a.index]; a.bank {
	case bankRuleFirst:
		rule.First = uint16(a.data & hwmodel.Mask(p.addressBits))
	case bankRuleLast:
		rule.Last = uint16(a.data & hwmodel.Mask(p.addressBits))
	case bankRuleDigit:
		rule.Shift, rule.DigitBits = uint8(a.data&15), uint8(a.data>>4&7)
	case bankRulePorts:
		rule.Ports = a.data & hwmodel.Mask(p.Ports)
	}
}

// writes returns those that load the tables after reset.
func (t *tables) writes() (writes []access) {
	for i, rule := range t.routes {
		if rule.Ports != 0 {
			writes = append(writes,
				access{bankRuleFirst, i, uint64(rule.First)}, access{bankRuleLast, i, uint64(rule.Last)},
				access{bankRuleDigit, i, uint64(rule.DigitBits<<4 | rule.Shift)}, access{bankRulePorts, i, rule.Ports})
		}
	}
	for in, outputs := range t.steps {
		if outputs != 0 {
			writes = append(writes, access{bankSteps, in, outputs})
		}
	}
	return writes
}
