package tool

import (
	"context"
	"os/exec"
	"time"
)

// Process is an exec.Cmd that leaves nothing running, of its own or of what it starts:
// not after Wait, not when it is cancelled, and not when this program is killed.
type Process struct {
	*exec.Cmd
	release func()
}

// Command is exec.CommandContext for a Process.
func Command(ctx context.Context, program string, arguments ...string) *Process {
	p := &Process{Cmd: exec.CommandContext(ctx, program, arguments...), release: func() {}}
	p.WaitDelay = time.Second
	return p
}

// Start starts the process. Wait must follow.
func (p *Process) Start() error {
	if err := p.tether(); err != nil {
		return err
	}
	err := p.Cmd.Start()
	if err != nil {
		p.release()
	}
	return err
}

// Wait waits for the process to end.
func (p *Process) Wait() error {
	defer p.release()
	return p.Cmd.Wait()
}

// Run is Start and Wait.
func (p *Process) Run() error {
	if err := p.Start(); err != nil {
		return err
	}
	return p.Wait()
}
