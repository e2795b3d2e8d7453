package unit

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"hwsim/cosim/pins"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Declaration is a unit at one size, while it is being declared. Its methods return no errors: the first
// is kept, and is reported once Declare has returned.
type Declaration struct {
	NewTwin func() Twin
	// NewStimulus may be nil: every input is then random in every cycle.
	NewStimulus func(*scenario.Scenario, *random.Stream) Stimulus
	// NewAdapter is set for a unit that can take the place of a switch or NIC in a fabric. It gets the index of
	// that place, and also returns what drives the cycles between reset and the fabric's first.
	NewAdapter func(socket *fabric.Socket, config *fabric.Config, index int) (Adapter, []func(in pins.Frame))
	// StateBits is roughly what the unit's RAMs hold. It may be left at 0 if they are small.
	StateBits int64

	spec pins.Spec
	err  error
}

// Require refuses the parameters, with this message, unless a condition holds.
func (d *Declaration) Require(holds bool, format string, args ...any) {
	if !holds && d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// Failed tells whether something has been refused so far.
func (d *Declaration) Failed() bool { return d.err != nil }

// Spec returns the parameters, and the pins that have been declared so far.
func (d *Declaration) Spec() pins.Spec { return d.spec }

// Word returns a parameter as text, or "" if there is none of that name.
func (d *Declaration) Word(name string) string {
	for _, p := range d.spec.Params {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// Number returns a parameter. One that is out of range is an error, and reads as within it.
func (d *Declaration) Number(name string, low, high int) int {
	text := d.Word(name)
	d.Require(text != "", "parameter %s is missing", name)
	value, err := strconv.Atoi(text)
	d.Require(err == nil && low <= value && value <= high, "parameter %s is %q, want %d to %d", name, text, low, high)
	return min(max(value, low), high)
}

// Bool returns a parameter that is 0 or 1.
func (d *Declaration) Bool(name string) bool { return d.Number(name, 0, 1) == 1 }

// Input declares a pin, and returns it with its place in a frame. Count is 1 if not given.
func (d *Declaration) Input(p pins.Pin) pins.Pin { return d.add(&d.spec.Inputs, p) }

// Output is Input for an output.
func (d *Declaration) Output(p pins.Pin) pins.Pin { return d.add(&d.spec.Outputs, p) }

func (d *Declaration) add(bus *pins.Bus, p pins.Pin) pins.Pin {
	p.Count = cmp.Or(p.Count, 1)
	isNew := plainName.MatchString(p.Name) && bus.Find(p.Name) == nil
	d.Require(isNew && p.Count > 0 && p.Bits > 0, "pin %q: want a new name in lower case, and some bits", p.Name)
	if p.When != "" {
		valid := bus.Find(p.When)
		suits := valid != nil && valid.Width() == p.Count && p.Count <= 64
		d.Require(suits, "pin %s: %s must be an earlier pin with a bit for each element", p.Name, p.When)
	}
	return bus.Add(p)
}

// Params makes parameters of names and values in turn, as in Params("Depth", 8, "Matcher", "pim").
// A bool becomes 0 or 1.
func Params(namesAndValues ...any) (params []pins.Param) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		name, value := pair[0], pair[1]
		if high, isBool := value.(bool); isBool {
			value = Bit(high)
		}
		params = append(params, pins.Param{Name: fmt.Sprint(name), Value: fmt.Sprint(value)})
	}
	return params
}

// AddedParam is a parameter that a unit gained after its vectors were first released. Its default in the RTL keeps
// the behaviour from before. At that value it is left out of the unit's list, so vectors, RTL and bitstreams that
// have never heard of it still match, and the unit's revision stays.
type AddedParam struct {
	Name    string
	Default int // as in the RTL
}

// Params returns the parameter at this value, or nothing at its default.
func (p AddedParam) Params(value int) []pins.Param {
	if value == p.Default {
		return nil
	}
	return Params(p.Name, value)
}

// Read is Declaration.Number for a parameter that may be absent.
func (p AddedParam) Read(d *Declaration, low, high int) int {
	if d.Word(p.Name) == "" {
		return p.Default
	}
	return d.Number(p.Name, low, high)
}

// BitsFor returns the bits that hold 0 to count-1, and at least one.
func BitsFor(count int) int { return max(bits.Len(uint(count-1)), 1) }

// Bit returns the value of a one-bit pin.
func Bit(high bool) uint64 {
	if high {
		return 1
	}
	return 0
}
