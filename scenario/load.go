package scenario

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hwsim/fault"
	"hwsim/internal/must"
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
		return input{file: file}.withOverrides(overrides).build()
	case strings.HasPrefix(text, "hwsim-vector"):
		return nil, fault.BadInput.Errorf("%s is a vector, not a scenario; check it with `hwsim verify --vectors`", name)
	case strings.EqualFold(filepath.Ext(name), ".csv"):
		return nil, fault.BadInput.Errorf("%s is a table, not a scenario; name it as the file of "+
			`a [[traffic]] with pattern = "trace", or of a [network] with topology = "file"`, name)
	}
	return nil, err
}

// New returns the scenario of an empty file. The files that it is given are found from the working folder.
func New() *Scenario { return must.Get(Parse("scenario", "")) }

// Group returns the place in Traffic of the group with this name.
func (s *Scenario) Group(name string) (index int, err error) {
	names := s.groupNames()
	if !slices.Contains(names, name) {
		name, err = suggest.Find("traffic group", name, names)
	}
	return slices.Index(names, name), err
}

func (s *Scenario) groupNames() (names []string) {
	for _, g := range s.Traffic {
		names = append(names, g.Name)
	}
	return names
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
