package strength

import (
	"strings"

	"hwsim/fault"
	"hwsim/internal/textfile"
	"hwsim/internal/tomlfile"
	"hwsim/vectors"
)

// Equivalents holds, by the id of a mutant, why no legal vector can kill it.
type Equivalents map[string]string

// LoadEquivalents reads a list of equivalent mutants; with no path, the shipped one.
func LoadEquivalents(path string) (Equivalents, error) {
	if path == "" {
		return parseEquivalents("the shipped list", vectors.Equivalent)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parseEquivalents(path, text)
}

// parseEquivalents reads a list in TOML. The name is for messages.
func parseEquivalents(name, text string) (Equivalents, error) {
	var list struct {
		Equivalent []struct {
			Why     string   `toml:"why"`
			Mutants []string `toml:"mutants"` // each begins with an id
		} `toml:"equivalent"`
	}
	file, err := tomlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	if err := file.Decode(&list); err != nil {
		return nil, err
	}
	all := Equivalents{}
	for i, group := range list.Equivalent {
		if strings.TrimSpace(group.Why) == "" {
			return nil, fault.BadInput.Errorf("%s: [[equivalent]] number %d does not say `why`", name, i+1)
		}
		for _, mutant := range group.Mutants {
			id, _, _ := strings.Cut(strings.TrimSpace(mutant), " ")
			all[id] = strings.Join(strings.Fields(group.Why), " ")
		}
	}
	return all, nil
}
