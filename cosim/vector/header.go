// Package vector reads and writes .hwv files, streaming. docs/vectors.md gives the format.
package vector

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"hwsim/cosim/pins"
)

// Version is the newest format that this package reads, and the one that it writes.
const Version = 1

const magic = "hwsim-vector"

// Limits on a header, far above any unit's needs.
const (
	maxLine        = 1 << 20
	maxWord        = 72 // checked apart from the patterns, since a count in them takes milliseconds to compile
	maxHeaderLines = 1 << 14
	maxHeaderBytes = 1 << 22
	maxFrameWords  = 1 << 13
)

// Header is all of a vector but its cycles.
type Header struct {
	pins.Spec
	Seed     int64  `json:"seed"`
	Scenario string `json:"scenario"` // the TOML text that made it
}

// lines gives the header in its one canonical spelling, without the first and last line.
func (h *Header) lines() string {
	var text strings.Builder
	fmt.Fprintf(&text, "unit %s\nrevision %d\nseed %d\n", h.Unit, h.Revision, h.Seed)
	for _, p := range h.Params {
		fmt.Fprintf(&text, "param %s %s\n", p.Name, p.Value)
	}
	for _, p := range h.Inputs {
		fmt.Fprintf(&text, "input %s\n", p)
	}
	for _, p := range h.Outputs {
		fmt.Fprintf(&text, "output %s\n", p)
	}
	for line := range strings.Lines(h.Scenario) {
		line = strings.TrimSpace(line)
		if line != "" {
			fmt.Fprintf(&text, "scenario %s\n", line)
		}
	}
	return text.String()
}

// columns gives the line that ends the header and names the columns.
func (h *Header) columns() string {
	return strings.Join(slices.Concat([]string{"cycle"}, names(h.Inputs), []string{"|"}, names(h.Outputs)), " ")
}

func names(bus pins.Bus) (list []string) {
	for _, p := range bus {
		list = append(list, p.Name)
	}
	return list
}

// Names end up in generated code and on command lines, so they are plain words.
var (
	wordSyntax  = regexp.MustCompile(`^[A-Za-z]\w*$`)
	paramSyntax = regexp.MustCompile(`^([A-Za-z]\w*) ([a-z]\w*|\d{1,9})$`)
	pinSyntax   = regexp.MustCompile(`^([a-z]\w*) ([1-9]\d{0,3})x([1-9]\d{0,3})(?: when (\w+))?((?: [a-z]\w*:[1-9]\d?)*)$`)
)

// parseLine takes the words of a line that describes the unit.
func (h *Header) parseLine(words []string) (err error) {
	rest := strings.Join(words[1:], " ")
	if slices.ContainsFunc(words, func(word string) bool { return len(word) > maxWord }) {
		return fmt.Errorf("%.40q has a word of over %d letters", strings.Join(words, " "), maxWord)
	}
	switch words[0] {
	case "unit":
		h.Unit = rest
		if !wordSyntax.MatchString(rest) {
			err = errors.New("want a plain name")
		}
	case "revision":
		h.Revision, err = strconv.Atoi(rest)
	case "seed":
		h.Seed, err = strconv.ParseInt(rest, 10, 64)
	case "param":
		if m := paramSyntax.FindStringSubmatch(rest); m != nil {
			h.Params = append(h.Params, pins.Param{Name: m[1], Value: m[2]})
		} else {
			err = errors.New("want a name, then a number or a word")
		}
	case "input":
		err = parsePin(&h.Inputs, rest)
	case "output":
		err = parsePin(&h.Outputs, rest)
	default:
		return fmt.Errorf("%.40q does not begin a line of the header", words[0])
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		err = number.Err
	}
	if err != nil {
		return fmt.Errorf("%s %.40q: %w", words[0], rest, err)
	}
	return nil
}

func parsePin(bus *pins.Bus, text string) error {
	m := pinSyntax.FindStringSubmatch(text)
	if m == nil {
		return errors.New("want NAME COUNTxBITS [when PIN] [FIELD:BITS ...]")
	}
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	p := pins.Pin{Name: m[1], Count: number(m[2]), Bits: number(m[3]), When: m[4]}
	fieldBits := 0
	for field := range strings.FieldsSeq(m[5]) {
		name, bits, _ := strings.Cut(field, ":")
		if number(bits) > 64 {
			return fmt.Errorf("field %s is wider than 64 bits", name)
		}
		p.Fields = append(p.Fields, pins.Field{Name: name, Bits: number(bits)})
		fieldBits += number(bits)
	}
	valid := bus.Find(p.When)
	switch {
	case bus.Find(p.Name) != nil:
		return errors.New("the pin is declared twice")
	case fieldBits != 0 && fieldBits != p.Bits:
		return fmt.Errorf("its fields have %d bits in all", fieldBits)
	case p.When != "" && (valid == nil || valid.Width() != p.Count || p.Count > 64):
		return fmt.Errorf("%s must be an earlier pin with a bit for each element", p.When)
	case bus.Words()+p.Words() > maxFrameWords:
		return fmt.Errorf("the pins are past the limit of %d bits a cycle", 64*maxFrameWords)
	}
	bus.Add(p)
	return nil
}

// checksum covers a vector's meaning rather than its spelling, so that line ends
// and spacing may change.
type checksum struct{ header, inputs, outputs *xxhash.Digest }

func newChecksum(h *Header) checksum {
	c := checksum{xxhash.New(), xxhash.New(), xxhash.New()}
	_, _ = c.header.WriteString(h.lines()) // a hash cannot fail
	return c
}

func (c checksum) add(inputs, outputs pins.Frames) {
	_, _ = c.inputs.Write(inputs.Bytes())
	_, _ = c.outputs.Write(outputs.Bytes())
}

func (c checksum) String() string {
	var parts []byte
	for _, part := range []*xxhash.Digest{c.header, c.inputs, c.outputs} {
		parts = binary.LittleEndian.AppendUint64(parts, part.Sum64())
	}
	return fmt.Sprintf("%016x", xxhash.Sum64(parts))
}
