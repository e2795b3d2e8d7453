//go:build !unix

package tool

import "os/exec"

func killTogether(*exec.Cmd) {}
