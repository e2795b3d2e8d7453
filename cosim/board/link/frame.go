package link

import (
	"encoding/binary"
	"hash/crc32"
)

// The bytes of firmware/frame.svh.
const (
	flag   = 0x7e
	escape = 0x7d
	flip   = 0x20
)

const (
	headerBytes = 3 // tag, sequence, and command or status

	// MaxFrame bounds the bytes of a frame.
	MaxFrame = 1 << 17

	// Overhead is what a slot of the board must hold besides a request.
	Overhead = 2 + crc32.Size
)

// encode returns a frame as it goes on the line.
func encode(content []byte) (line []byte) {
	for _, b := range binary.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(content)) {
		if b == flag || b == escape {
			line = append(line, escape)
			b ^= flip
		}
		line = append(line, b)
	}
	return append(line, flag)
}

// decoder finds the frames in what comes from the line.
type decoder struct {
	frame   []byte
	escaped bool
}

// add takes a byte. If that ends a frame, it returns the content, or nil for a damaged one.
func (d *decoder) add(b byte) (content []byte, ends bool) {
	switch {
	case b == flag:
		frame, end := d.frame, len(d.frame)-crc32.Size
		*d = decoder{}
		if end >= headerBytes && crc32.ChecksumIEEE(frame[:end]) == binary.LittleEndian.Uint32(frame[end:]) {
			return frame[:end], true
		}
		return nil, len(frame) > 0
	case b == escape:
		d.escaped = true
	case len(d.frame) < MaxFrame:
		if d.escaped {
			b ^= flip
		}
		d.frame = append(d.frame, b)
		d.escaped = false
	}
	return nil, false
}
