package regress

import (
	"path/filepath"
	"strings"

	"hwsim/internal/textfile"
)

// IsVector tells by its name whether a file is a vector.
func IsVector(name string) bool {
	return strings.EqualFold(filepath.Ext(textfile.PlainName(name)), ".hwv")
}

// IsScenario tells by its name whether a file is a scenario.
func IsScenario(name string) bool { return strings.EqualFold(filepath.Ext(name), ".toml") }

// Stem returns the name of a file, on disk or built in, without its folder and extension.
func Stem(name string) string {
	name = textfile.PlainName(name)
	return strings.TrimSuffix(filepath.Base(strings.TrimPrefix(name, BuiltIn)), filepath.Ext(name))
}
