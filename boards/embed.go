// Package boards describes the FPGA boards that hwsim knows.
package boards

import "embed"

// Files holds each board's description and constraints.
//
//go:embed *.toml *.pcf *.lpf *.xdc
var Files embed.FS

// UdevRules grant access to the boards' USB bridges on Linux.
//
//go:embed 70-hwsim.rules
var UdevRules string
