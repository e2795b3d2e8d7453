//go:build !unix

package verilator

import "os/exec"

func killTogether(*exec.Cmd) {}
