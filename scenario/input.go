package scenario

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/internal/tomlfile"
)

// input is all that a user gave: a file, and then overrides and changes in Go. A scenario keeps it, so that
// building again starts from what was given, and not from what was worked out the last time.
type input struct {
	file    *tomlfile.File
	changes []change
}

// change is one step from the file to the scenario.
type change func(*reading) error

func (in input) with(changes ...change) input {
	return input{in.file, slices.Concat(in.changes, changes)}
}

func (in input) withOverrides(overrides []string) input {
	var changes []change
	for _, assignment := range overrides {
		changes = append(changes, func(r *reading) error { return r.override(assignment) })
	}
	return in.with(changes...)
}

// build reads the input, checks it, and builds the model's configuration.
func (in input) build() (*Scenario, error) {
	r, err := in.readWithUnits()
	if err != nil {
		return nil, err
	}
	if bad := checkShape(r.Given); bad != nil {
		return nil, r.locate(bad)
	}
	if bad := r.build(); bad != nil {
		return nil, r.locate(bad)
	}
	r.built = r.copyOfKeys()
	return r.Scenario, nil
}

// readWithUnits reads twice if it must. Text with a unit needs the clock and the width, so the first reading
// finds those. A topology file may set them.
func (in input) readWithUnits() (*reading, error) {
	first, err := in.read(nil)
	if err != nil {
		return nil, err
	}
	if bad := first.readLinks(); bad != nil {
		return nil, first.locate(bad)
	}
	if bad := first.setClock(); bad != nil {
		return nil, first.locate(bad)
	}
	if !first.schema.PassedOver {
		return first, nil
	}
	r, err := in.read(first.measure)
	if err != nil {
		return nil, err
	}
	r.Network.LinkRate, r.ClockMHz, r.Switch.Width = first.Network.LinkRate, first.ClockMHz, first.Switch.Width
	r.links, r.notes = first.links, first.notes
	return r, nil
}

// reading is a scenario that is being filled from its input.
type reading struct {
	*Scenario
	schema tomlfile.Schema
	// groupIDs follows each group when a program moves it. A group of the file has its place there as its ID.
	groupIDs []int
	lastID   int
	origins  map[string]origin // the last change of each key, by its stablePath joined with dots
}

// origin is a change of one key.
type origin struct {
	words   string // that name it in an error
	cleared bool   // the key counts as left out
}

// read returns the defaults with the input on top. Without measure, it passes over text with a unit.
func (in input) read(measure func(text, unit string) (float64, error)) (*reading, error) {
	r := &reading{Scenario: defaults(), schema: newSchema(), lastID: maxGroups, origins: map[string]origin{}}
	r.schema.Measure = measure
	r.input, r.folder = in, filepath.Dir(in.file.Name)
	bad := r.schema.Bind(r.Scenario, in.file)
	for place := range r.Traffic {
		r.groupIDs = append(r.groupIDs, place)
	}
	if bad != nil {
		return nil, r.locate(bad)
	}
	for _, apply := range in.changes {
		if err := apply(r); err != nil {
			return nil, err
		}
	}
	r.given = map[string]bool{}
	for _, key := range tomlfile.Keys(r.Scenario) {
		if r.gives(key.Path) {
			r.given[r.spell(key.Path)] = true
		}
	}
	return r, nil
}

func newSchema() tomlfile.Schema {
	return tomlfile.Schema{Choices: choices, Member: func(index int) any { return defaultTraffic(index) }}
}

// stablePath puts a group's ID for its place.
func (r *reading) stablePath(path []string) []string {
	place, ok := r.groupOf(path)
	if !ok || r.groupIDs[place] == place {
		return path
	}
	return slices.Concat([]string{"traffic", strconv.Itoa(r.groupIDs[place])}, path[2:])
}

func (r *reading) originKey(path []string) string { return strings.Join(r.stablePath(path), ".") }

func (r *reading) gives(path []string) bool {
	if from, changed := r.origins[r.originKey(path)]; changed {
		return !from.cleared
	}
	return r.input.file.Has(r.stablePath(path)...)
}

// locate names the change, or the line of the file, that gave a bad key.
func (r *reading) locate(bad *keyError) error {
	if from, changed := r.origins[r.originKey(bad.Path)]; changed {
		return r.blameChange(from, bad.Err)
	}
	line := r.input.file.Locate(r.stablePath(bad.Path)...)
	return fault.BadInput.Errorf("%s: %.200s: %w", line, r.spell(bad.Path), bad.Err)
}

func (s *Scenario) blameChange(from origin, err error) error {
	return fault.BadInput.Errorf("%s: %s: %w", s.input.file.Name, from.words, err)
}

// override applies KEY=VALUE.
func (r *reading) override(assignment string) error {
	from := origin{words: fmt.Sprintf("--set %.200s", assignment)}
	paths, err := r.assign(assignment)
	if err != nil {
		return r.blameChange(from, err)
	}
	for _, path := range paths {
		r.origins[r.originKey(path)] = from
	}
	return nil
}

// assign returns the paths of the keys that it has set.
func (r *reading) assign(assignment string) (paths [][]string, err error) {
	key, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return nil, errors.New("want KEY=VALUE")
	}
	parts := strings.Split(strings.TrimSpace(key), ".")
	ofGroups := suggest.Same(parts[0], "traffic")
	if !ofGroups || len(parts) == 1 {
		path, err := r.schema.Set(r.Scenario, parts, text)
		if ofGroups {
			r.renumberGroups()
		}
		return [][]string{path}, err
	}
	end := max(len(parts)-1, 2) // a group's name may hold dots
	places, err := r.groupsCalled(strings.Join(parts[1:end], "."))
	if err != nil {
		return nil, fmt.Errorf("%w (write traffic.NAME.KEY, or traffic.*.KEY for all groups)", err)
	}
	for _, place := range places {
		path, err := r.schema.Set(&r.Traffic[place], parts[end:], text)
		if err != nil {
			return nil, err
		}
		paths = append(paths, slices.Concat([]string{"traffic", strconv.Itoa(place)}, path))
	}
	return paths, nil
}

// groupsCalled returns the place of the group with a name, or for * those of all.
func (s *Scenario) groupsCalled(name string) ([]int, error) {
	if name == "*" && !slices.Contains(s.groupNames(), name) {
		return Nodes{}.Or(len(s.Traffic)), nil
	}
	place, err := s.Group(name)
	return []int{place}, err
}

// renumberGroups follows an override of the whole list.
func (r *reading) renumberGroups() {
	r.groupIDs = nil
	for range r.Traffic {
		r.groupIDs = append(r.groupIDs, r.newGroupID())
	}
}

func (r *reading) newGroupID() int {
	r.lastID++
	return r.lastID
}
