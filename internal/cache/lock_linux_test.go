package cache

import (
	"os"
	"path/filepath"
	"testing"

	"hwsim/internal/must"
)

// NFS refuses an exclusive lock on a file that is open only for reading.
func TestTheLockIsOpenForWriting(t *testing.T) {
	lock := must.Get(entry{Folder(t.TempDir()), "entry"}.claim(t.Context()))
	defer lock.Close()
	held := must.Get(os.Stat(lock.Path()))
	for _, descriptor := range must.Get(filepath.Glob("/proc/self/fd/*")) {
		file, _ := os.Stat(descriptor)
		if os.SameFile(file, held) && must.Get(os.Lstat(descriptor)).Mode()&0o200 != 0 { // the link shows the mode
			return
		}
	}
	t.Error("the lock's file is not open for writing")
}
