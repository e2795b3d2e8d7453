// Package firmware holds the Verilog that surrounds a unit on an FPGA: the link to
// the host, the vector player and the soak engine.
package firmware

import "embed"

// Files holds the modules and their headers.
//
//go:embed *.sv *.svh
var Files embed.FS

// Top is the template of the top level, which joins them to a unit and a board.
//
//go:embed board_top.sv.tmpl
var Top string
