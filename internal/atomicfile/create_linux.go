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
	file, err = os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, 0o666)
	if err != nil {
		return createNamed(path)
	}
	return file, func() error {
		self := fmt.Sprintf("/proc/self/fd/%d", file.Fd())
		return os.NewSyscallError("linkat", unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW))
	}, nil
}
