package scenario

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/internal/parallel"
	"hwsim/internal/suggest"
	"hwsim/internal/textfile"
	"hwsim/internal/tomlfile"
)

type keyError = tomlfile.KeyError

func blame(key string, format string, args ...any) *keyError {
	return &keyError{Path: strings.Split(key, "."), Err: fmt.Errorf(format, args...)}
}

// Load reads a scenario file, applies overrides of the form KEY=VALUE, and
// checks the result. An error names the file and line, or the override, at fault.
func Load(path string, overrides ...string) (*Scenario, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, overrides...)
}

// LoadContext is Load that gives up when ctx ends.
func LoadContext(ctx context.Context, path string, overrides ...string) (*Scenario, error) {
	return parallel.Await(ctx, func() (*Scenario, error) { return Load(path, overrides...) })
}

// ParseContext is Parse that gives up when ctx ends.
func ParseContext(ctx context.Context, name, text string, overrides ...string) (*Scenario, error) {
	return parallel.Await(ctx, func() (*Scenario, error) { return Parse(name, text, overrides...) })
}

// Parse is Load for text in memory. The name is for messages, and its folder is
// where the files that the text names are found.
func Parse(name, text string, overrides ...string) (*Scenario, error) {
	file, err := tomlfile.Parse(name, text)
	switch {
	case err == nil:
	case strings.HasPrefix(text, "hwsim-vector"):
		return nil, fault.BadInput.Errorf("%s is a vector, not a scenario; check it with `hwsim verify --vectors`", name)
	case strings.EqualFold(filepath.Ext(name), ".csv"):
		return nil, fault.BadInput.Errorf(`%s is a table, not a scenario; name it as the file of a [[traffic]] with pattern = "trace", or of a [network] with topology = "file"`, name)
	default:
		return nil, err
	}
	in := input{file: file, overrides: overrides, overridden: map[string]string{}}
	// Text with a unit needs the clock and the width, so a first reading finds those.
	// A topology file may set them.
	clocked, err := in.read(nil)
	if err != nil {
		return nil, err
	}
	if bad := clocked.readLinks(); bad != nil {
		return nil, in.locate(clocked, bad)
	}
	if bad := clocked.setClock(); bad != nil {
		return nil, in.locate(clocked, bad)
	}
	s, err := in.read(clocked.measure)
	if err != nil {
		return nil, err
	}
	s.Network.LinkRate, s.ClockMHz, s.Switch.Width = clocked.Network.LinkRate, clocked.ClockMHz, clocked.Switch.Width
	s.links, s.notes = clocked.links, clocked.notes
	bad := checkShape(s.Given)
	if bad == nil {
		bad = s.build()
	}
	if bad != nil {
		return nil, in.locate(s, bad)
	}
	return s, nil
}

// input is what a user gave: a file, and overrides of its keys.
type input struct {
	file       *tomlfile.File
	overrides  []string
	overridden map[string]string // the last override of each path
}

// read returns the defaults with the input on top. Without measure, it passes over text with a unit.
func (in input) read(measure func(text, unit string) (float64, error)) (*Scenario, error) {
	member := func(index int) any { return defaultTraffic(index) }
	schema := tomlfile.Schema{Choices: choices, Member: member, Measure: measure}
	s := defaults()
	s.folder = filepath.Dir(in.file.Name)
	clear(in.overridden)
	if bad := schema.Bind(s, in.file); bad != nil {
		return nil, in.locate(s, bad)
	}
	for _, override := range in.overrides {
		path, err := s.override(schema, override)
		if err != nil {
			return nil, in.blameOverride(override, err)
		}
		in.overridden[strings.Join(path, ".")] = override
	}
	s.given = map[string]bool{}
	for _, key := range tomlfile.Keys(s) {
		if in.file.Has(key.Path...) || in.overridden[strings.Join(key.Path, ".")] != "" {
			s.given[s.spell(key.Path)] = true
		}
	}
	return s, nil
}

// locate names the override, or the line of the file, that gave a bad key.
func (in input) locate(s *Scenario, bad *keyError) error {
	if override, ok := in.overridden[strings.Join(bad.Path, ".")]; ok {
		return in.blameOverride(override, bad.Err)
	}
	return fault.BadInput.Errorf("%s: %.200s: %w", in.file.Locate(bad.Path...), s.spell(bad.Path), bad.Err)
}

func (in input) blameOverride(override string, err error) error {
	return fault.BadInput.Errorf("%s: --set %.200s: %w", in.file.Name, override, err)
}

// Encode writes the scenario with every key given, so that later defaults cannot change it.
// It leaves out the untouched table of a mechanism that is not in use.
func (s *Scenario) Encode() (string, error) {
	written := *s
	if s.NIC.RDMA == fittedRDMA && s.NIC.Profile != "rdma" && s.Unit != "execution_unit" {
		written.NIC.RDMA = RDMA{}
	}
	if s.NIC.Justitia == paperJustitia && s.NIC.Isolation != "justitia" && s.Unit != "token_pacer" {
		written.NIC.Justitia = Justitia{}
	}
	if s.Network.Circuit == defaults().Network.Circuit && s.Network.Routing != hwmodel.CircuitRouting && s.Unit != "circuit_table" {
		written.Network.Circuit = Circuit{}
	}
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	if err := encoder.Encode(&written); err != nil {
		return "", err
	}
	added, err := s.encodeAdded()
	return text.String() + added, err
}

// override applies KEY=VALUE, and returns the key's path.
func (s *Scenario) override(schema tomlfile.Schema, assignment string) (path []string, err error) {
	key, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return nil, errors.New("want KEY=VALUE")
	}
	parts := strings.Split(strings.TrimSpace(key), ".")
	if len(parts) == 1 || !suggest.Same(parts[0], "traffic") {
		return schema.Set(s, parts, text)
	}
	end := max(len(parts)-1, 2) // a group's name may hold dots
	i, err := s.Group(strings.Join(parts[1:end], "."))
	if err != nil {
		return nil, fmt.Errorf("%w (write traffic.NAME.KEY)", err)
	}
	path, err = schema.Set(&s.Traffic[i], parts[end:], text)
	return slices.Concat([]string{"traffic", strconv.Itoa(i)}, path), err
}

// Group returns the place in Traffic of the group with this name.
func (s *Scenario) Group(name string) (index int, err error) {
	var names []string
	for _, g := range s.Traffic {
		names = append(names, g.Name)
	}
	if !slices.Contains(names, name) {
		name, err = suggest.Find("traffic group", name, names)
	}
	return slices.Index(names, name), err
}

// spell writes a key's path as --set takes it.
func (s *Scenario) spell(path []string) string {
	if i, ok := s.groupOf(path); ok {
		path = slices.Concat([]string{"traffic", s.Traffic[i].Name}, path[2:])
	}
	return strings.Join(path, ".")
}

// groupOf returns the place in Traffic of the group that a key's path lies in.
func (s *Scenario) groupOf(path []string) (index int, ok bool) {
	if len(path) < 2 || !suggest.Same(path[0], "traffic") {
		return 0, false
	}
	index, err := strconv.Atoi(path[1])
	return index, err == nil && index < len(s.Traffic)
}
