//go:build unix

package fpga

import "syscall"

// ButtonSignal presses an emulated board's button.
const ButtonSignal = syscall.SIGUSR1
