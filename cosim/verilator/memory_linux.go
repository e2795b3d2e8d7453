package verilator

import (
	"os"

	"golang.org/x/sys/unix"
)

func memoryFile() (*os.File, error) {
	descriptor, err := unix.MemfdCreate("hwsim", unix.MFD_CLOEXEC)
	return os.NewFile(uintptr(descriptor), "shared memory"), err
}
