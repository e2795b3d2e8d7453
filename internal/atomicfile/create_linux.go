package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// create makes a file that gets its path only when name is called, so that even
// a killed process leaves nothing behind. Not every file system can do that.
func create(path string) (file *os.File, name func() error, err error) {
	descriptor, err := unix.Open(filepath.Dir(path), unix.O_WRONLY|unix.O_TMPFILE|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return createNamed(path)
	}
	return os.NewFile(uintptr(descriptor), path), func() error {
		self := fmt.Sprintf("/proc/self/fd/%d", descriptor)
		return os.NewSyscallError("linkat", unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW))
	}, nil
}
