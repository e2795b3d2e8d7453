package dut

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/verilator"
)

// signal is a port, or a field of one, with the words of its name.
type signal struct {
	name, direction string
	bits            int // of all streams
	words           []string
}

var nameWord = regexp.MustCompile(`[a-z]+`)

// signals lists them, each port before its fields.
func (d *drafter) signals() (all []signal) {
	var add func(name, direction string, bits, count int, fields []verilator.Field)
	add = func(name, direction string, bits, count int, fields []verilator.Field) {
		own := name[strings.LastIndex(name, ".")+1:]
		all = append(all, signal{name, direction, bits * count, nameWord.FindAllString(snakeCase(own), -1)})
		for _, field := range fields {
			last := fields[len(fields)-1]
			add(name+"."+field.Name, direction, field.Bits, count*bits/(last.Low+last.Bits), field.Fields)
		}
	}
	for _, p := range d.ports {
		add(p.Name, p.Direction, p.Width(), 1, p.Fields)
	}
	return all
}

// is tells whether its name has one of these words.
func (s signal) is(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(s.words, word) })
}

// pick returns the first free signal of a direction whose name has one of some words, the earlier the better,
// and whose width fits. It returns one without a name if there is none.
func (d *drafter) pick(direction, words string, fits func(bits int) bool) signal {
	for word := range strings.FieldsSeq(words) {
		for _, s := range d.signals() {
			if s.direction == direction && s.is(word) && fits(s.bits) && !slices.Contains(d.taken, s.name) {
				return s
			}
		}
	}
	return signal{}
}

var likeMatcher = regexp.MustCompile(`(?i)match|slip|alloc|wave|pim|sched|xbar|crossbar`)

// describeArbiter tells whether the design has requests, and grants for them.
func (d *drafter) describeArbiter() bool {
	one := func(bits int) bool { return bits == 1 }
	request := d.pick("input", "request requests req reqs", func(bits int) bool { return bits > 1 })
	grant := d.pick("output", "grant grants gnt gnts match matches", func(bits int) bool { return bits == request.bits })
	index := d.pick("output", "index idx encoded winner id sel tag grant gnt", func(width int) bool {
		return width == bits.Len(uint(request.bits-1))
	})
	if request.name == "" || grant.name == "" && index.name == "" {
		return false
	}
	grantPin, side := "grant", int(math.Sqrt(float64(request.bits)))
	d.Found = fmt.Sprintf("an arbiter of %d requesters", request.bits)
	if side*side == request.bits && (grant.is("match matches") || likeMatcher.MatchString(d.Top)) {
		grantPin, index, d.Found = "match", signal{}, fmt.Sprintf("a matcher of %d ports", side)
	}
	var named table
	for _, pin := range []struct {
		name string
		signal
	}{
		{"request", request},
		{"advance", d.pick("input", "advance ready rdy ack accept yumi taken gnt grant update next en enable", one)},
		{grantPin, grant},
		{"index", index},
		{"valid", d.pick("output", "valid vld v req any", func(bits int) bool { return bits == 1 && grantPin == "grant" })},
		{"seed", d.pick("input", "seed", func(bits int) bool { return bits == 32 })},
	} {
		if pin.signal.name != "" {
			named.set(pin.name, quote(pin.signal.name))
			d.take(pin.signal.name)
		}
	}
	d.keys = append(d.keys, `check = "properties"  # any lawful policy passes; see docs/arbiters.md`,
		"pins = "+named.String(),
		d.guess("latency = 0", "the cycles from a request to its grant; 1 if that is registered"))
	d.check = []string{
		"[properties]",
		`# waive = ["starvation"]  # for fixed priority. A failure names the rule that would allow it`,
		"# share_ratio = 1  # for equal shares in every subset of requesters",
	}
	if grantPin == "match" {
		d.check = append(d.check, "# maximal = true  # if it never leaves a requested pair of ports free")
	}
	return true
}
