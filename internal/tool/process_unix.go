//go:build unix

package tool

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
)

// tether puts the process in a group whose leader kills it all at the end of a pipe. Only this
// program holds the pipe open, so its death ends the group too. Linux's signal for a parent's
// death would reach g++, but not the compiler that g++ runs.
func (p *Process) tether() error {
	leader := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := leader.StdinPipe()
	if err == nil {
		err = leader.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot watch over a tool: %w", err)
	}
	group := leader.Process.Pid
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	p.Cancel = func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	p.release = sync.OnceFunc(func() { _, _ = pipe.Close(), leader.Wait() }) // it ends by its own signal
	return nil
}
