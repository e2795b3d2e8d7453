//go:build !unix

package fpga

import "syscall"

// ButtonSignal is of no use where there are no pseudo-terminals.
const ButtonSignal = syscall.Signal(-1)
