package scenario

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"hwsim/internal/tomlfile"
)

// Table describes the keys that a plug-in adds to scenario files. They are read, checked,
// overridden and stored as the others are.
type Table struct {
	// Path is "NAME" for the table [NAME], or "nic.NAME" for [nic.NAME].
	Path string
	// Defaults is a struct, of a type that no other table has. Its fields have tags as those of
	// Switch do: toml for the key, and optionally range, unit or choices.
	Defaults any
	// InUse tells whether a scenario uses the plug-in. If not, Encode leaves out an untouched table.
	InUse func(*Scenario) bool
	// Needs says in words what InUse asks for, as in `nic.protocol = "mine"`.
	Needs string
	// ChecksOnly is set if the keys have no effect on a plain run, as those of a unit.
	ChecksOnly bool
}

var (
	addedTables []Table
	tablePath   = regexp.MustCompile(`^(nic\.)?[a-z]\w*$`)
)

// AddTable adds a table to the scenarios that are read from now on. Call it from an init function.
// It panics if the table is ill-formed, or its path is taken.
func AddTable(t Table) {
	if problem := t.problem(); problem != "" {
		panic(fmt.Sprintf("scenario: cannot add the table [%s]: %s", t.Path, problem))
	}
	addedTables = append(addedTables, t)
}

func (t Table) problem() string {
	taken := func(key tomlfile.Key) bool { return strings.HasPrefix(strings.Join(key.Path, ".")+".", t.Path+".") }
	sameType := func(other Table) bool { return other.keysType() == t.keysType() }
	switch {
	case !tablePath.MatchString(t.Path):
		return "want NAME or nic.NAME, in lower case"
	case slices.ContainsFunc(tomlfile.Keys(defaults()), taken):
		return "scenarios have that key already"
	case t.InUse == nil:
		return "InUse is not set"
	case reflect.ValueOf(t.Defaults).Kind() != reflect.Struct || t.keysType().NumField() == 0:
		return "its defaults must be a struct with a field for each key"
	case slices.ContainsFunc(addedTables, sameType):
		return fmt.Sprintf("another table has the type %T", t.Defaults)
	}
	for field := range t.keysType().Fields() {
		if !field.IsExported() || field.Tag.Get("toml") == "" || !slices.Contains(keyTypes, field.Type.String()) {
			return fmt.Sprintf("the field %s must be exported, have a toml tag, and be one of %v", field.Name, keyTypes)
		}
	}
	return ""
}

var keyTypes = []string{"bool", "int", "int64", "float64", "string", "[]int", "[]float64", "[]string"}

// Keys returns what a scenario gives the added table whose defaults are a T.
func Keys[T any](s *Scenario) T {
	return tableOf[T]().in(s).(T)
}

// SetKeys replaces that table. Copies of the scenario keep theirs.
func SetKeys[T any](s *Scenario, keys T) {
	tableOf[T]().put(s, keys)
}

func tableOf[T any]() Table {
	for _, t := range addedTables {
		if _, ok := t.Defaults.(T); ok {
			return t
		}
	}
	panic(fmt.Sprintf("scenario: no table of the type %v has been added", reflect.TypeFor[T]()))
}

func (t Table) keysType() reflect.Type { return reflect.TypeOf(t.Defaults) }

// home returns the map that holds the table in a scenario, and its key there.
func (t Table) home(s *Scenario) (tables *map[string]any, key string) {
	if key, inNIC := strings.CutPrefix(t.Path, "nic."); inNIC {
		return &s.NIC.Added, key
	}
	return &s.Added, t.Path
}

// isIn is false of a scenario that was read before the table was added.
func (t Table) isIn(s *Scenario) bool {
	tables, key := t.home(s)
	return (*tables)[key] != nil
}

// in returns the table's struct in a scenario.
func (t Table) in(s *Scenario) any {
	tables, key := t.home(s)
	pointer, ok := (*tables)[key]
	if !ok {
		return t.Defaults
	}
	return reflect.ValueOf(pointer).Elem().Interface()
}

// put stores a copy of the struct in a new map, since copies of a scenario share the old one.
func (t Table) put(s *Scenario, keys any) {
	pointer := reflect.New(t.keysType())
	pointer.Elem().Set(reflect.ValueOf(keys))
	tables, key := t.home(s)
	own := map[string]any{}
	maps.Copy(own, *tables)
	own[key] = pointer.Interface()
	*tables = own
}

func (s *Scenario) addDefaultTables() {
	for _, t := range addedTables {
		t.put(s, t.Defaults)
	}
}

// encodeAdded writes the added tables that are in use or differ from their defaults.
func (s *Scenario) encodeAdded() (string, error) {
	var text strings.Builder
	for _, t := range addedTables {
		keys := t.in(s)
		if !t.InUse(s) && reflect.DeepEqual(keys, t.Defaults) {
			continue
		}
		fmt.Fprintf(&text, "\n[%s]\n", t.Path)
		if err := toml.NewEncoder(&text).Encode(keys); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// addedNeeds lists what the added tables need in order to have an effect on a run.
func (s *Scenario) addedNeeds() (needs []need) {
	for _, t := range addedTables {
		needs = append(needs, need{t.Path, t.InUse(s), t.Needs}, need{t.Path, !t.ChecksOnly, "gen or verify"})
	}
	return needs
}
