package scenario

import (
	"reflect"
	"strings"
	"testing"
)

func TestDecodeFillsAnyStruct(t *testing.T) {
	type design struct {
		Files   []string       `toml:"files"`
		Latency int            `toml:"latency" range:"0 9"`
		Hold    map[string]int `toml:"hold"`
		Values  map[string]any `toml:"values"`
	}
	got, want := design{Latency: 1}, design{[]string{"a.v"}, 1, map[string]int{"Go": 2}, map[string]any{"N": "x"}}
	if err := Decode("d.toml", "FILES = 'a.v'\nhold.Go = 2\nvalues = {N = 'x'}", &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"\nlatency = 10":   "d.toml:2: latency: 10 is out of range",
		"[hold]\ngo = 'x'": "d.toml:2: hold.go: want a number",
		"files = [1]":      "d.toml:1: files: want text",
		"hold = 1":         "want a table",
		"file = []":        `"files"`,
	} {
		if err := Decode("d.toml", text, &got); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestNodesInStepsAndLeftOut(t *testing.T) {
	if got, err := parseNodes([]any{"0-6, !0-6:3", "8-13:4", "!2"}); err != nil || !reflect.DeepEqual(got, Nodes{1, 4, 5, 8, 12}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"!3", "0-4:0", "3:2", "0,!0", "0-3,!1,1"} {
		if got, err := parseNodes(text); err == nil {
			t.Errorf("%s gives %v", text, got)
		}
	}
}

func TestALateStartNeedsTheMeans(t *testing.T) {
	for settings, want := range map[string]string{
		"nic.protocol=ecn switch.buffer=1000": "register ends at 1023",
		"nic.protocol=srp nic.srp.n_min=0":    "n_min must be above",
	} {
		if _, err := Parse("s", "nic.protocol_start = 5", strings.Fields(settings)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}
