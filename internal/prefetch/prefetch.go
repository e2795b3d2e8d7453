// Package prefetch brings memory into the processor's cache by reading it. A miss takes as long
// as hundreds of instructions, but a dozen can overlap if a short loop causes them.
package prefetch

import (
	"runtime"
	"unsafe"
)

const lineBytes = 64

// Slice fetches all items.
func Slice[T any](items []T) {
	var sum byte
	first := unsafe.SliceData(items)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(first)), len(items)*int(unsafe.Sizeof(*first)))
	for i := len(bytes) - 1; i > -lineBytes && len(bytes) > 0; i -= lineBytes {
		sum += bytes[max(i, 0)]
	}
	runtime.KeepAlive(sum)
}

// At fetches the line in which a value begins.
func At[T any](value *T) { runtime.KeepAlive(*(*byte)(unsafe.Pointer(value))) }
