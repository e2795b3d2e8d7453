package scenario

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

// defaultsOf adds each key of a table, and of those in it, as the manual spells it and its default.
// That is "" for a key which is unset until it is given.
func defaultsOf(all map[string]string, prefix string, table reflect.Value) {
	for f, value := range table.Fields() {
		switch key, option, _ := strings.Cut(f.Tag.Get("toml"), ","); {
		case !f.IsExported() || key == "-":
		case value.Kind() == reflect.Struct && !f.Type.Implements(reflect.TypeFor[toml.Marshaler]()):
			defaultsOf(all, prefix+key+".", value)
		case key == "traffic":
			defaultsOf(all, "", value.Index(0))
		case option != "" && value.IsZero():
			all[prefix+key] = ""
		case value.CanFloat():
			all[prefix+key] = strconv.FormatFloat(value.Float(), 'f', -1, 64)
		default:
			all[prefix+key] = fmt.Sprintf("%#v", value)
		}
	}
}

var valueSyntax = regexp.MustCompile(`^(\d[\d.]*|"\w+"|true|false)$`)

// mistakes compares the manual's tables of keys with the scenario's.
func mistakes(manual string) (found []string) {
	want := map[string]string{}
	defaultsOf(want, "", reflect.ValueOf(*defaults()))
	const heading = "| Key | Default | Meaning |\n|---|---|---|\n"
	for _, table := range strings.Split(strings.ReplaceAll(manual, "`", ""), heading)[1:] {
		table, _, _ = strings.Cut(table, "\n\n")
		for row := range strings.Lines(table) {
			cells := strings.Split(row, "|")
			keys, values := strings.Split(strings.TrimSpace(cells[1]), ", "), strings.Split(strings.TrimSpace(cells[2]), ", ")
			for i, key := range keys {
				actual, known := want[key]
				delete(want, key)
				if !known || len(values) != len(keys) || values[i] == "" {
					found = append(found, key+" is unknown, is repeated or has no default")
				} else if actual != values[i] && (actual != "" || !actsAs(key, values[i])) {
					found = append(found, fmt.Sprintf("%s is %s, not %s", key, cmp.Or(actual, "unset"), values[i]))
				}
			}
		}
	}
	for key := range want {
		found = append(found, key+" is missing")
	}
	return found
}

// actsAs tells whether an unset key is described in words, or by the value that gives the same run.
func actsAs(key, value string) bool {
	if !valueSyntax.MatchString(value) {
		return true
	}
	text := map[string]string{"batch": "traffic.outstanding = 2", "flows": "traffic.phases = 1"}[key]
	if !strings.Contains(key, ".") {
		key = "traffic.main." + key
	}
	unset, _ := Parse("s", text)
	set, err := Parse("s", text, key+"="+value)
	if err != nil {
		return false
	}
	for _, s := range []*Scenario{unset, set} { // to the model, none is one
		g := &s.config.Groups[0]
		g.QueuePairs, g.Batch = g.Pairs(), max(g.Batch, 1)
	}
	return reflect.DeepEqual(set.Fabric(), unset.Fabric())
}

func TestTheManualHasEveryKeyAndDefault(t *testing.T) {
	text, err := os.ReadFile("../docs/scenario.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(text)
	for _, mistake := range mistakes(manual) {
		t.Errorf("docs/scenario.md: %s", mistake)
	}
	for _, planted := range [][3]string{
		{"`seed` | 1 ", "`seed` | 2 ", "seed is 1, not 2"},
		{"`weight` | 1 ", "`weight` | 2 ", "weight is unset, not 2"},
		{"| `window` |", "| `widow` |", "window is missing"},
	} {
		if found := mistakes(strings.Replace(manual, planted[0], planted[1], 1)); !slices.Contains(found, planted[2]) {
			t.Errorf("with %s it finds %q", planted[1], found)
		}
	}
}
