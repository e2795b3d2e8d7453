// Package formal holds the benches of `hwsim prove`. docs/strength.md says how they are written.
package formal

import "embed"

// Files is the built-in copy of this folder.
//
//go:embed *.sv *.svh
var Files embed.FS
