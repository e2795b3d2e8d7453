package pins

import "unsafe"

// Bytes returns the frames' memory, without copying. Checksums and simulators
// take its words as little-endian, as every machine that hwsim supports has them.
func (f Frames) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(f.Words))), 8*len(f.Words))
}
