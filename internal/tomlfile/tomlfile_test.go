package tomlfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func decode(text string, into any) error {
	f, err := Parse("d.toml", text)
	if err != nil {
		return err
	}
	return f.Decode(into)
}

func TestDecodeFillsAnyStruct(t *testing.T) {
	type design struct {
		Files   []string       `toml:"files" path:""`
		Latency int            `toml:"latency" range:"0 9"`
		Hold    map[string]int `toml:"hold"`
		Values  map[string]any `toml:"values"`
	}
	got, want := design{Latency: 1}, design{[]string{"a.v"}, 1, map[string]int{"Go": 2}, map[string]any{"N": "x"}}
	err := decode("FILES = ' a.v '\nhold.Go = 2\nvalues = {N = 'x'}", &got)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"\nlatency = 10":      "d.toml:2: latency: 10 is out of range",
		"[hold]\ngo = 'x'":    "d.toml:2: hold.go: want a number",
		"files = [1]":         "d.toml:1: files: want text",
		`files = "rtl\top.v"`: "write a path with /",
		`files = "rtl\my.v"`:  "write a path with /",
		`files = "C:\Users"`:  "write a path with /",
		"# caf\xe9":           "save the file as UTF-8",
		"files = a.v":         "straight quotes",
		"hold = 1":            "want a table",
		"file = []":           `"files"`,
	} {
		if err := decode(text, &got); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestKeysAreFoundPastLongValues(t *testing.T) {
	long := "files = [\n" + strings.Repeat("'a.v', # [ = {\n", 500) + "]\n"
	f, err := Parse("d.toml", long+"Label-Bits = 1\ngroups = [\n{a = 1},\n{a = 2}]")
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(f.Has("axis"), f.Locate("axis"), f.Locate("files"),
		f.Locate("label_bits"), f.Locate("groups", "1", "a"))
	if want := "false d.toml d.toml:1 d.toml:503 d.toml:506\n"; got != want {
		t.Errorf("got %s", got)
	}
}
