// Package vectors holds the frozen vectors, each beside the scenario that made it.
package vectors

import "embed"

// Files is the built-in copy of the vectors, and of the scenarios in live/, which have no frozen file.
//
//go:embed */*.hwv live/*.toml
var Files embed.FS

// Equivalent lists the mutants of the RTL that no vector can kill, and why.
//
//go:embed equivalent.toml
var Equivalent string
