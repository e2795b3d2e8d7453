//go:build unix

package verilator

import (
	"os/exec"
	"syscall"
)

// killTogether makes a cancelled command take the programs that it started with it.
func killTogether(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
