package scenario

import (
	"reflect"

	"hwsim/internal/tomlfile"
)

// Settable lists the keys that can be overridden, each with the words that it takes, if those are few.
func (s *Scenario) Settable() map[string][]string {
	words := map[string][]string{}
	for _, key := range tomlfile.Keys(s) {
		if key.Value.Kind() == reflect.Bool {
			words[s.spell(key.Path)] = []string{"true", "false"}
		} else {
			words[s.spell(key.Path)] = choices(key.Tag.Get("choices"))
		}
	}
	return words
}

// Given tells whether the file, an override or a change that has been built gave a key.
// The key is spelt as Settable lists it.
func (s *Scenario) Given(key string) bool { return s.given[key] }
