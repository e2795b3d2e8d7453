package vector

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/hwmodel/random"
	"hwsim/internal/inputtest"
)

type contents struct {
	header          Header
	inputs, outputs pins.Frames
}

func randomContents(seed uint64, widest, cycles int) contents {
	draws := random.New(seed)
	spec := pins.Spec{Unit: "thing", Revision: 1, Params: []pins.Param{{Name: "N", Value: "3"}}}
	c := contents{header: Header{Spec: spec, Seed: 7, Scenario: "seed = 7\n"}}
	fill := func(bus *pins.Bus, prefix string) pins.Frames {
		for i := range 1 + draws.Below(4) {
			bus.Add(pins.Pin{Name: fmt.Sprint(prefix, i), Count: 1 + draws.Below(5), Bits: 1 + draws.Below(widest)})
		}
		frames := bus.Frames(cycles)
		for i := range frames.Words {
			frames.Words[i] = draws.Uint64() & bus.Ones()[i%frames.Stride]
		}
		return frames
	}
	c.inputs, c.outputs = fill(&c.header.Inputs, "in"), fill(&c.header.Outputs, "out")
	return c
}

func (c contents) text(t *testing.T) string {
	var text bytes.Buffer
	w := NewWriter(&text, &c.header)
	if err := w.Write(c.inputs, c.outputs); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return text.String()
}

func parse(text string) (c contents, err error) {
	r, err := NewReader("v.hwv", strings.NewReader(text))
	if err != nil {
		return c, err
	}
	c = contents{r.Header, r.Inputs.Frames(100), r.Outputs.Frames(100)}
	cycles, err := r.Read(c.inputs, c.outputs, nil)
	c.inputs, c.outputs = c.inputs.Slice(0, cycles), c.outputs.Slice(0, cycles)
	if err == io.EOF {
		err = nil
	}
	return c, err
}

func TestRoundTripAtAnyWidth(t *testing.T) {
	for seed := range uint64(200) {
		want := randomContents(seed, []int{4, 70, 520}[seed%3], 5)
		text := want.text(t)
		if got, err := parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		// The text must also say what people will take it to say.
		p := &want.header.Inputs[0]
		if first := fmt.Sprintf("\n0 %0*x", hexDigits(p), p.Value(want.inputs.At(0), 0)); !strings.Contains(text, first) {
			t.Fatalf("seed %d: no row begins %q in\n%s", seed, first, text)
		}
	}
}

func TestSpellingDoesNotMatter(t *testing.T) {
	want := randomContents(3, 70, 5)
	text := want.text(t)
	rows := strings.Index(text, "\n0 ")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"windows":      "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"utf16":        wide,
		"empty rows":   "# a title\n" + strings.ReplaceAll(text, "\n", "  \n\n"),
		"tabs":         strings.ReplaceAll(text[:rows], " ", "  ") + strings.ReplaceAll(text[rows:], " ", "\t"),
		"capitals":     text[:rows] + strings.Replace(strings.ToUpper(text[rows:]), "END", "end", 1),
		"no last line": strings.TrimSpace(text),
	} {
		got, err := parse(strings.ReplaceAll(variant, "seed  =  7", "seed = 7"))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNoTruncationOrAlterationPasses(t *testing.T) {
	want := randomContents(5, 20, 4)
	text := want.text(t)
	for at := range len(text) - 1 {
		if _, err := parse(text[:at]); fault.KindOf(err) != fault.BadInput {
			t.Errorf("cut to %d bytes: %v", at, err)
		}
		for _, b := range []byte("01af9g-\x00\xff \n") {
			altered := slices.Replace([]byte(text), at, at+1, b)
			got, err := parse(string(altered))
			unchanged := err == nil && reflect.DeepEqual(got, want)
			if !unchanged && fault.KindOf(err) != fault.BadInput {
				t.Errorf("byte %d as %q: %v", at, b, err)
			}
		}
	}
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	const head = "hwsim-vector 1\nunit u\nrevision 1\ninput a 2x5\noutput b 1x1\ncycle a | b\n"
	for text, want := range map[string]string{
		"":                                   "v.hwv:1: the file is empty",
		"hello":                              "v.hwv:1: not a vector",
		"hwsim-vector 2":                     "v.hwv:1: format version 2 is newer",
		"hwsim-vector 1\nunit $(x)":          "v.hwv:2: unit",
		"hwsim-vector 1\nparam N 1;x":        "v.hwv:2: param",
		"hwsim-vector 1\ninput a 9999x9999":  "past the limit",
		"hwsim-vector 1\ninput a 1x1 when b": "b must be an earlier pin",
		head:                                 "v.hwv:6: the file is truncated",
		head + "end 0 0123456789abcdef":      "v.hwv:7: the vector is empty",
		head + "0 00,20 | 0":                 `v.hwv:7: cycle 0: a[1] is "20", which is too wide for its 5 bits`,
		head + "0 00,01f0 | 0":               "too wide for its 5 bits",
		head + "0 00,1g | 0":                 "is not a hex number",
		head + "0 00,1f":                     "the row ends before b",
		head + "0 00,1f | 0 0":               "follows the last pin",
		head + "1 00,1f | 0":                 "want the row of cycle 0",
		head + "0 00,1f | 0\nend 2 0123456789abcdef": "it has 1 cycles",
		head + "0 00,1f | 0\nend 1 0123456789abcdef": "v.hwv:8: the checksum does not match",
		head + strings.Repeat("0", maxLine+1):        "v.hwv:7: the line is past the limit",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAHugeHeaderIsRefusedAtOnce(t *testing.T) {
	for _, line := range []string{"param N 1\n", "scenario " + strings.Repeat("#", 250) + "\n"} {
		text := "hwsim-vector 1\n" + strings.Repeat(line, 2*maxHeaderLines)
		inputtest.Within(t, 64, func() {
			_, err := parse(text)
			if !inputtest.Refused(t, err) || !strings.Contains(err.Error(), "the header is past the limit") {
				t.Errorf("%.20s: %v", line, err)
			}
		})
	}
}
