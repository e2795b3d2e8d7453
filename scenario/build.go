package scenario

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"hwsim/fault"
	"hwsim/hwmodel/fabric"
	"hwsim/internal/must"
	"hwsim/internal/tomlfile"
)

// Build checks the fields that a program has changed, applies overrides of the form KEY=VALUE, and returns the
// scenario that results. It is the one that a file with those changes would give: keys that were left out are
// sized anew, and text such as "1us" follows a new clock. The receiver stays as it is.
//
// A field counts as given once it differs from what was built. To hold a key at its present value while others
// change, name it in an override. Groups of Traffic may be added (see NewTraffic), removed or moved.
//
// The functions that run or check a scenario call Build themselves. Call it to see errors early, or before
// the methods that tell of the model, such as Nodes and Notes, and before Encode.
func (s *Scenario) Build(overrides ...string) (*Scenario, error) {
	switch {
	case s.built == nil:
		return nil, fault.BadInput.Errorf("a scenario must start from scenario.New, Load or Parse")
	case len(overrides) > 0 || s.Unit != s.built.Unit || s.Tap != s.built.Tap || s.modelChanged():
		return s.rebuild(overrides)
	}
	return s.withSameModel()
}

// Fabric returns the run that the scenario describes. It panics if a program has changed the scenario
// in a way that Build refuses.
func (s *Scenario) Fabric() fabric.Config {
	c := s.config
	if s.built != nil && s.modelChanged() {
		c = must.Get(s.Build()).config
	}
	c.Seed, c.Warmup, c.Cycles, c.Window = uint64(s.Seed), s.Warmup, s.Cycles, s.Window
	return c
}

// modelChanged tells whether the keys that describe the network and its traffic differ from those that were built.
func (s *Scenario) modelChanged() bool {
	now, then := *s, s.built
	now.state = state{}
	now.Unit, now.Tap, now.Stimulus = then.Unit, then.Tap, then.Stimulus
	now.Seed, now.Warmup, now.Cycles, now.Window = then.Seed, then.Warmup, then.Cycles, then.Window
	return !reflect.DeepEqual(&now, then) || s.Seed != then.Seed && s.Network.seedDrawsFailures()
}

// withSameModel is Build for changes of the seed, the length or the stimulus.
func (s *Scenario) withSameModel() (*Scenario, error) {
	changed := s.changedKeys()
	if len(changed) == 0 {
		return s, nil
	}
	next, schema := *s, newSchema()
	next.given = maps.Clone(s.given)
	for _, key := range changed {
		if err := schema.Check(key); err != nil {
			return nil, s.blameChange(s.setInGo(key), err)
		}
		next.given[s.spell(key.Path)] = true
	}
	return &next, next.CheckCycles(next.Cycles)
}

func (s *Scenario) rebuild(overrides []string) (*Scenario, error) {
	if len(s.Traffic) == 0 || len(s.Traffic) > maxGroups {
		tooMany := fmt.Errorf("want 1 to %d groups, not %d", maxGroups, len(s.Traffic))
		return nil, s.blameChange(origin{words: "traffic, set in Go"}, tooMany)
	}
	names := s.groupNames()
	changes := []change{func(r *reading) error {
		r.arrangeGroups(names)
		return nil
	}}
	for _, key := range s.copyOfKeys().changedFrom(s.built) {
		from := s.setInGo(key)
		changes = append(changes, func(r *reading) error { return r.put(key, from) })
	}
	return s.input.with(changes...).withOverrides(overrides).build()
}

func (s *Scenario) setInGo(key tomlfile.Key) origin {
	return origin{words: s.spell(key.Path) + ", set in Go", cleared: key.Omitted()}
}

func (s *Scenario) changedKeys() []tomlfile.Key { return s.changedFrom(s.built) }

// changedFrom lists the keys that differ from an earlier scenario's. A group is compared
// with the one of its name or, if it is new, with the defaults.
func (s *Scenario) changedFrom(earlier *Scenario) []tomlfile.Key {
	before := *earlier
	before.Traffic = earlier.groupsNamed(s.groupNames())
	values := map[string]any{}
	for _, key := range tomlfile.Keys(&before) {
		values[strings.Join(key.Path, ".")] = key.Value.Interface()
	}
	return slices.DeleteFunc(tomlfile.Keys(s), func(key tomlfile.Key) bool {
		return reflect.DeepEqual(key.Value.Interface(), values[strings.Join(key.Path, ".")])
	})
}

// groupsNamed returns the groups with these names, and new ones for those that the scenario lacks.
func (s *Scenario) groupsNamed(names []string) (groups []Traffic) {
	known := s.groupNames()
	for _, name := range names {
		group := NewTraffic(name)
		if place := slices.Index(known, name); place >= 0 {
			group = s.Traffic[place]
		}
		groups = append(groups, group)
	}
	return groups
}

// copyOfKeys returns a scenario that has only the keys, and shares no memory with this one.
func (s *Scenario) copyOfKeys() *Scenario {
	keys := *s
	keys.state = state{}
	keys.Traffic = slices.Clone(s.Traffic)
	for _, t := range addedTables {
		if t.isIn(s) {
			t.put(&keys, t.in(s))
		}
	}
	for _, key := range tomlfile.Keys(&keys) {
		if list := key.Value; list.Kind() == reflect.Slice && !list.IsNil() {
			list.Set(reflect.AppendSlice(reflect.MakeSlice(list.Type(), 0, list.Len()), list))
		}
		if number, ok := key.Value.Interface().(*int); ok && number != nil {
			key.Value.Set(reflect.ValueOf(new(*number)))
		}
	}
	return &keys
}

// arrangeGroups leaves the groups with these names, in this order.
func (r *reading) arrangeGroups(names []string) {
	known := r.groupNames()
	var ids []int
	for _, name := range names {
		if place := slices.Index(known, name); place >= 0 {
			ids = append(ids, r.groupIDs[place])
		} else {
			ids = append(ids, r.newGroupID())
		}
	}
	r.Traffic, r.groupIDs = r.groupsNamed(names), ids
}

// put applies a program's change of one key.
func (r *reading) put(key tomlfile.Key, from origin) error {
	if err := r.schema.Put(r.Scenario, key); err != nil {
		return r.blameChange(from, err)
	}
	r.origins[r.originKey(key.Path)] = from
	return nil
}
