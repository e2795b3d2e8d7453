package dut

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/cosim/axis"
	"hwsim/cosim/verilator"
	"hwsim/internal/literal"
)

// part is some bits of one of the design's ports.
type part struct {
	port *verilator.Port
	axis.Bits
	inverted bool
}

// slice returns some of a part's bits.
func (p part) slice(low, count int) part {
	p.Bits = axis.Bits{Low: p.Low + low, Count: count}
	return p
}

// reference is what a design file names for a signal: a port, or a field of each struct in it. That is
// shared out among streams, and each may take just a slice of its share.
type reference struct {
	part             // in the first struct, or the whole port
	stride int       // bits from one struct to the next
	slice  axis.Bits // or none
}

func wholePort(p *verilator.Port) reference {
	return reference{part: part{port: p, Bits: axis.Bits{Count: p.Width()}}, stride: p.Width()}
}

func (r reference) structs() int { return r.port.Width() / r.stride }

// share returns the part of each of so many streams, or nil if the bits do not come out even.
func (r reference) share(streams int) (parts []part) {
	each := streams / r.structs()
	if streams%r.structs() != 0 || r.Count%each != 0 || r.slice.Low+r.slice.Count > r.Count/each {
		return nil
	}
	bits := r.Count / each
	for i := range streams {
		p := r.part.slice(i/each*r.stride+i%each*bits, bits)
		if r.slice.Count > 0 {
			p = p.slice(r.slice.Low, r.slice.Count)
		}
		parts = append(parts, p)
	}
	return parts
}

var slicedName = regexp.MustCompile(`^\s*([!~]?)\s*([^\[\s]+)\s*(?:\[\s*(\d{1,6})\s*(?::\s*(\d{1,6})\s*)?\])?\s*$`)

// parseName takes apart a text such as "!name[7:4]". The name is "" if the text has another form.
func parseName(text string) (name string, slice axis.Bits, inverted bool) {
	m := slicedName.FindStringSubmatch(text)
	if m == nil {
		return "", slice, false
	}
	if m[3] != "" {
		high, _ := strconv.Atoi(m[3])
		low, err := strconv.Atoi(m[4])
		if err != nil {
			low = high
		}
		slice = axis.Bits{Low: min(low, high), Count: max(high-low, low-high) + 1}
	}
	return m[2], slice, m[1] != ""
}

// refer finds what a text names. With a wildcard that may be several ports, in the order of the numbers in their names.
func (w *wrapper) refer(key, text, direction string) ([]reference, error) {
	name, slice, inverted := parseName(text)
	if name == "" {
		return nil, w.file.Blame(key, `want a name such as "port", "port.field" or "port[7:0]", not %.80q`, text)
	}
	ports, field := w.matching(name), ""
	if ports == nil {
		name, field, _ = strings.Cut(name, ".")
		ports = w.matching(name)
	}
	if ports == nil {
		return nil, w.file.Blame(key, "the design has no port %.80q%s", name, w.listing())
	}
	var references []reference
	for _, p := range ports {
		r := wholePort(p)
		if field != "" {
			var found bool
			r.Low, r.Count, r.stride, found = p.Field(field)
			if !found {
				return nil, w.file.Blame(key, "port %s has no field %.80s; %s", p.Name, field, listFields(p))
			}
		}
		r.slice, r.inverted = slice, inverted
		if p.Direction == direction {
			references = append(references, r)
		}
	}
	if references == nil {
		const text = "port %s is an %s, want an %s%s"
		return nil, w.file.Blame(key, text, ports[0].Name, ports[0].Direction, direction, w.listing())
	}
	return references, nil
}

func listFields(p *verilator.Port) string {
	var names []string
	for _, f := range p.Fields {
		names = append(names, f.Name)
	}
	if names == nil {
		return "it is no struct, so name its bits, as in " + p.Name + "[7:0]"
	}
	return "it has " + strings.Join(names, ", ")
}

// matching returns the ports whose names fit a pattern.
func (w *wrapper) matching(pattern string) (ports []*verilator.Port) {
	for i := range w.ports {
		if matches, _ := path.Match(pattern, w.ports[i].Name); matches { // a malformed pattern matches nothing
			ports = append(ports, &w.ports[i])
		}
	}
	slices.SortFunc(ports, func(a, b *verilator.Port) int { return byNumbers(a.Name, b.Name) })
	return ports
}

var numeral = regexp.MustCompile(`\d+`)

// byNumbers orders names so that in9 comes before in10.
func byNumbers(a, b string) int {
	pad := func(digits string) string { return fmt.Sprintf("%20s", digits) }
	return strings.Compare(numeral.ReplaceAllStringFunc(a, pad), numeral.ReplaceAllStringFunc(b, pad))
}

// drivers connects parts of the design's ports, and sees to it that each bit of an input has one driver.
type drivers struct {
	*wrapper
	bits map[*verilator.Port][]bool // of an input, those that are driven; of an output, those that are read
	err  error                      // the first
}

func newDrivers(w *wrapper) drivers { return drivers{wrapper: w, bits: map[*verilator.Port][]bool{}} }

func (d *drivers) bitsOf(p *verilator.Port) []bool {
	if d.bits[p] == nil {
		d.bits[p] = make([]bool, p.Width())
	}
	return d.bits[p]
}

// read returns the expression for a part.
func (d *drivers) read(p part) string {
	used := d.bitsOf(p.port)
	for bit := range p.Count {
		used[p.Low+bit] = true
	}
	text := fmt.Sprintf("%s[%d+:%d]", d.wire(p.port), p.Low, p.Count)
	if p.inverted {
		return "(~" + text + ")"
	}
	return text
}

// drive gives a part a value. If the design lacks the part, it does nothing.
func (d *drivers) drive(p part, value string) {
	if p.port == nil {
		return
	}
	name := p.port.Name
	if d.bits[p.port] == nil {
		if other := d.driven[name]; other != "" {
			d.refuse(d.table, "port %s is driven by %s too", name, other)
		}
		d.driven[name] = d.table
	}
	used := d.bitsOf(p.port)
	for bit := p.Low; bit < p.Low+p.Count; bit++ {
		if used[bit] {
			d.refuse(d.table, "two signals drive bit %d of %s", bit, name)
		}
		used[bit] = true
	}
	if p.inverted {
		value = "~(" + value + ")"
	}
	d.line("assign %s[%d+:%d] = %s;", d.wire(p.port), p.Low, p.Count, value)
}

func (d *drivers) refuse(key, format string, args ...any) {
	if d.err == nil {
		d.err = d.file.Blame(key, format, args...)
	}
}

// tiesPart tells whether a key of `tie` names a field or a slice of each stream.
func (w *wrapper) tiesPart(name string) bool {
	return w.IsStream() && w.port(strings.TrimLeft(name, "!~ ")) == nil && strings.ContainsAny(name, ".[")
}

// tieParts drives those that are tied, in a design with so many input links.
func (d *drivers) tieParts(links int) error {
	for _, name := range slices.Sorted(maps.Keys(d.Tie)) {
		if !d.tiesPart(name) {
			continue
		}
		references, err := d.refer("tie."+name, name, "input")
		if err != nil {
			return err
		}
		for _, r := range references {
			parts := r.share(r.structs())
			if r.Count == r.port.Width() { // a flat bus
				parts = r.share(max(links/len(references), 1))
			}
			if parts == nil {
				return d.file.Blame("tie."+name, "those bits are not in each stream's share of %s", r.port.Name)
			}
			value, err := literal.Parse(fmt.Sprint(d.Tie[name]), parts[0].Count)
			if err != nil {
				return d.file.Blame("tie."+name, "%w", err)
			}
			for _, p := range parts {
				d.drive(p, fmt.Sprintf("%d'h%x", p.Count, value))
			}
		}
	}
	return nil
}

// finish returns the first error, or one for a port that is driven only in part.
func (d *drivers) finish() error {
	for i := range d.ports {
		p := &d.ports[i]
		if bit := slices.Index(d.bits[p], false); bit >= 0 && p.Direction == "input" {
			const text = "nothing drives bit %d of %s%s; make it part of a signal, tie it, or give the links' `count`"
			d.refuse(d.table, text, bit, p.Name, fieldAt(p, bit))
		}
	}
	return d.err
}

// unread names the outputs of the design that are not read in full.
func (d *drivers) unread() (names []string) {
	for i := range d.ports {
		p := &d.ports[i]
		switch {
		case p.Direction != "output":
		case d.bits[p] == nil:
			names = append(names, "output "+p.Name)
		case slices.Contains(d.bits[p], false):
			names = append(names, "part of output "+p.Name)
		}
	}
	return names
}

// fieldAt names the field that holds a bit of a port, if it has fields.
func fieldAt(p *verilator.Port, bit int) (text string) {
	for _, f := range p.Fields {
		low, bits, stride, _ := p.Field(f.Name)
		if low <= bit%stride && bit%stride < low+bits {
			text = ", in its field " + f.Name
		}
	}
	return text
}
