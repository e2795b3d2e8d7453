package strength

import (
	"hwsim/internal/textfile"
	"hwsim/vectors"
)

// LoadEquivalents reads a list of equivalent mutants; with no path, the shipped one.
func LoadEquivalents(path string) (Equivalents, error) {
	if path == "" {
		return ParseEquivalents("the shipped list", vectors.Equivalent)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return ParseEquivalents(path, text)
}
