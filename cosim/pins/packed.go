package pins

// A packed frame has its pins back to back, from bit 0 of its first byte.

// PackedBytes returns the length of the bus's frames when packed.
func (b Bus) PackedBytes() int {
	bits := 0
	for i := range b {
		bits += b[i].Width()
	}
	return (bits + 7) / 8
}

// AppendPacked appends a frame, packed.
func (b Bus) AppendPacked(bytes []byte, f Frame) []byte {
	packed, at := b.Frames(1), 0
	for i := range b {
		packed.At(0).Copy(at, f, b[i].At(0), b[i].Width())
		at += b[i].Width()
	}
	return append(bytes, packed.Bytes()[:b.PackedBytes()]...)
}

// Unpack fills a frame from the packed one that bytes begins with.
func (b Bus) Unpack(f Frame, bytes []byte) {
	packed, at := b.Frames(1), 0
	copy(packed.Bytes(), bytes)
	for i := range b {
		f.Copy(b[i].At(0), packed.At(0), at, b[i].Width())
		at += b[i].Width()
	}
}
