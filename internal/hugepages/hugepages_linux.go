package hugepages

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// Go's heap cannot be advised, but a block of it can, and keeps the advice once it is
// collected. Nothing touches the block, so it takes no memory until it is used again.
func prepare(bytes int) {
	_ = unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) // without it, all is only slower
	runtime.GC()
}
