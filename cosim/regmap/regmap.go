// Package regmap declares the switch's registers, once. The manual's table and the C header are made from this
// declaration, and tests hold the RTL and the model to it.
package regmap

import (
	"fmt"
	"math/bits"
	"strconv"
)

// The banks. The switch's own port addresses a register by its bank and its index.
const (
	Seed = iota
	RuleFirst
	RuleLast
	RuleDigit
	RulePorts
	Steps
	Levels
	Detours
	Received
	Dropped
	Sent
	Sideways
	TearDown
	Falls
	ExtraWeights
)

// The indices of the bank Detours.
const (
	DetourRegions = iota
	DetourRegion
	DetourShift
	DetourThreshold
	DetourEdges
)

// The fields of a register of the bank RuleDigit.
var (
	DigitShift  = Field{Name: "shift", Low: 0, Bits: 5}
	DigitWidth  = Field{Name: "width", Low: 5, Bits: 3}
	DigitChoice = Field{Name: "choice", Low: 8, Bits: 1}
)

// All lists the registers in the order of their addresses.
var All = []Register{
	{Name: "seed", Bank: Seed, Bits: "32", Holds: "the seed; writing it restarts all matchers and generators"},
	{Name: "rule_first", Bank: RuleFirst, Each: "rule", Bits: "AddrBits", Holds: "the first address that it covers"},
	{Name: "rule_last", Bank: RuleLast, Each: "rule", Bits: "AddrBits", Holds: "the last address that it covers"},
	{Name: "rule_digit", Bank: RuleDigit, Each: "rule", Bits: "9", Fields: []Field{DigitShift, DigitWidth, DigitChoice},
		Holds: "the digit of an address that picks a port, and whether any port will do"},
	{Name: "rule_ports", Bank: RulePorts, Each: "rule", Bits: "Ports",
		Holds: "its mask of ports; zero leaves the rule unused"},
	{Name: "steps", Bank: Steps, Each: "input", Bits: "Ports",
		Holds: "the mask of outputs at which its packets step up a lane"},
	{Name: "level", Bank: Levels, Each: "output", Bits: "LevelBits",
		Holds: "the credits that a lane has when nothing waits at the next hop"},
	{Name: "detour_regions", Bank: Detours, Index: DetourRegions, Bits: "ViaBits", Holds: "the number of regions"},
	{Name: "detour_region", Bank: Detours, Index: DetourRegion, Bits: "ViaBits", Holds: "this switch's region"},
	{Name: "detour_shift", Bank: Detours, Index: DetourShift, Bits: "5", Holds: "the shift from an address to its region"},
	{Name: "detour_threshold", Bank: Detours, Index: DetourThreshold, Bits: "16", Holds: "UGAL's threshold"},
	{Name: "detour_edges", Bank: Detours, Index: DetourEdges, Bits: "Ports", Holds: "the mask of edge inputs"},
	{Name: "received", Bank: Received, Each: "input", Bits: "CounterBits", Counter: true, Holds: "packets received"},
	{Name: "dropped", Bank: Dropped, Each: "input", Bits: "CounterBits", Counter: true, Holds: "packets dropped"},
	{Name: "sent", Bank: Sent, Each: "output", Bits: "CounterBits", Counter: true, Holds: "packets sent, NACKs included"},
	{Name: "sideways", Bank: Sideways, Each: "input", Bits: "Ports", Circuits: true,
		Holds: "the mask of outputs that lead sideways from it"},
	{Name: "tear_down", Bank: TearDown, Bits: "0", Circuits: true, Holds: "any value tears all circuits down"},
	{Name: "falls", Bank: Falls, Each: "input", Bits: "Ports",
		Holds: "the mask of outputs at which its packets go down to their class's first lane"},
	{Name: "extra_weight", Bank: ExtraWeights, Each: "lane", Bits: "8", Holds: "its weight, less one"},
}

// Register is one register, or a row of like ones.
type Register struct {
	Name     string  `json:"name"`
	Bank     int     `json:"bank"`
	Index    int     `json:"index"`          // of the first
	Each     string  `json:"each,omitempty"` // there is one for each "rule", "input", "output" or "lane"
	Bits     string  `json:"bits"`           // a number, or the parameter of the RTL that gives it
	Fields   []Field `json:"fields,omitempty"`
	Counter  bool    `json:"counter"`  // it cannot be written
	Circuits bool    `json:"circuits"` // only a switch with circuits has it
	Holds    string  `json:"holds"`
}

// Find returns the register of that name.
func Find(name string) (Register, error) {
	for _, r := range All {
		if r.Name == name {
			return r, nil
		}
	}
	return Register{}, fmt.Errorf("there is no register %q", name)
}

// Field is some bits of a register.
type Field struct {
	Name string `json:"name"`
	Low  int    `json:"low"`
	Bits int    `json:"bits"`
}

// Of returns the field's value in a register's.
func (f Field) Of(register uint64) uint64 { return register >> f.Low & (1<<f.Bits - 1) }

// With returns a register's value in which only the field is set.
func (f Field) With(value uint64) uint64 { return value & (1<<f.Bits - 1) << f.Low }

// The bytes between banks and between indices, on an AXI4-Lite port. A register's low word comes first.
const (
	BankStride  = 0x8000
	IndexStride = 8
)

// Address returns that of the nth register of a row, on an AXI4-Lite port.
func (r Register) Address(n int) uint32 { return uint32(r.Bank*BankStride + (r.Index+n)*IndexStride) }

// Sizes holds the parameters of the RTL on which registers depend.
type Sizes struct{ Ports, Lanes, Rules, Buffer, AddrBits, ViaBits, CounterBits int }

// Count returns how many the row has.
func (r Register) Count(s Sizes) int {
	return map[string]int{"": 1, "rule": s.Rules, "input": s.Ports, "output": s.Ports, "lane": s.Lanes}[r.Each]
}

// Width returns the bits that each keeps.
func (r Register) Width(s Sizes) int {
	if width, err := strconv.Atoi(r.Bits); err == nil {
		return width
	}
	return map[string]int{
		"Ports": s.Ports, "AddrBits": s.AddrBits, "ViaBits": s.ViaBits, "CounterBits": s.CounterBits,
		"LevelBits": bits.Len(uint(s.Buffer)),
	}[r.Bits]
}
