//go:build unix

package verilator

import (
	"errors"
	"os"
	"syscall"
)

// shareMemory returns zeroed memory, and a file by which a child can map it too.
func shareMemory(size int) (memory []byte, file *os.File, release func(), err error) {
	file, err = memoryFile()
	if err != nil {
		return nil, nil, nil, err
	}
	if err = file.Truncate(int64(size)); err == nil {
		memory, err = syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	}
	if err != nil {
		return nil, nil, nil, errors.Join(err, file.Close())
	}
	return memory, file, func() { _, _ = syscall.Munmap(memory), file.Close() }, nil
}
