package vcd

import (
	"fmt"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
)

// The dump is read back: after each cycle every wire must have its pin's value, and none was written in vain.
func TestADumpGivesEveryWireItsValue(t *testing.T) {
	var bus pins.Bus
	bus.Add(pins.Pin{Name: "valid", Count: 1, Bits: 40})
	fields := []pins.Field{{Name: "a", Bits: 1}, {Name: "b", Bits: 8}, {Name: "c", Bits: 41}}
	bus.Add(pins.Pin{Name: "header", Count: 40, Bits: 50, When: "valid", Fields: fields})
	bus.Add(pins.Pin{Name: "data", Count: 2, Bits: 131})
	bus.Add(pins.Pin{Name: "credit", Count: 2, Bits: 3, Fields: []pins.Field{{Name: "lane", Bits: 3}}})
	dump, head := New("top", 7, Scope{Name: "pins", Bus: bus, Masked: true})
	codes, values := map[string]string{}, map[string]string{}
	for line := range strings.Lines(string(head)) {
		if words := strings.Fields(line); words[0] == "$var" {
			codes[words[4]], values[words[3]] = words[3], "x"
		}
	}

	f, draws := bus.Frames(1).At(0), random.New(1)
	for cycle := 7; cycle < 200; cycle++ {
		for i, ones := range bus.Ones() {
			for range 4 {
				ones &= draws.Uint64()
			}
			f[i] ^= ones
		}
		changes, whole := strings.CutSuffix(string(dump.Append(nil, f)), fmt.Sprintf("#%d5\n1c\n#%d0\n", cycle, cycle+1))
		if !whole {
			t.Fatalf("cycle %d has the wrong times:\n%s", cycle, changes)
		}
		for _, line := range strings.Split(strings.TrimSpace(changes), "\n")[1:] {
			value, code, isVector := strings.Cut(line[1:], " ")
			if !isVector {
				value, code = line[:1], line[1:]
			}
			if values[code] == value {
				t.Fatalf("cycle %d: %q changes nothing", cycle, line)
			}
			values[code] = value
		}
		for _, p := range bus {
			for element := range p.Count {
				check := func(field string, bits int, value any) {
					name := strings.NewReplacer("[", "_", "]", "").Replace(p.ElementName(element)) + field
					want := fmt.Sprintf("%0*b", bits, value)
					if !bus.Meaningful(f, &p, element) {
						want = "x"
					}
					if got := values[codes[name]]; got != want {
						t.Fatalf("cycle %d: %s is %s, want %s", cycle, name, got, want)
					}
				}
				check("", p.Bits, p.Value(f, element))
				for i, value := range p.FieldValues(f, element) {
					check("_"+p.Fields[i].Name, p.Fields[i].Bits, value)
				}
			}
		}
	}
}
