// Package rtl holds the SystemVerilog twins of the units in hwmodel.
package rtl

import "embed"

// Files is the built-in copy of this folder.
//
//go:embed *.sv *.svh *.vlt axis/*.sv
var Files embed.FS
