package hwmodel

import "math/bits"

// Tag is what NICs put in a packet's tag, from bit 0 up in this order.
type Tag struct {
	Counted bool // the receiver counts the message's flits
	Last    bool // the packet ends its message
	Slot    int  // the sender's
	Index   int  // of the packet in its chunk
	// Value is a data packet's offset in its message, the flits that a Reserve asks
	// for, or the cycles that a Grant says to wait.
	Value uint32
	Label uint16
}

const (
	tagCounted = 1 << iota
	tagLast
	tagFlags = iota
)

// MaxTagBits bounds the width of a tag.
const MaxTagBits = 64

// TagFormat gives the widths of a Tag's fields, as rtl/tag.svh does.
type TagFormat struct {
	SlotBits, IndexBits, ValueBits, LabelBits int
	FlitBits                                  int // of a length or offset, which Value has room for
}

// NewTagFormat returns the format for messages whose lengths have flitBits bits.
func NewTagFormat(c *NICConfig, flitBits, labelBits int) TagFormat {
	bitsFor := func(count int) int { return max(bits.Len(uint(count-1)), 1) }
	return TagFormat{bitsFor(c.Slots), bitsFor(c.SRP.ChunkPackets), max(flitBits, c.SRP.TimeBits), labelBits, flitBits}
}

// Bits returns the width of the whole.
func (f *TagFormat) Bits() int {
	return tagFlags + f.SlotBits + f.IndexBits + f.ValueBits + f.LabelBits
}

func (f *TagFormat) pack(slot, index int, value uint32, label uint16) uint64 {
	word := uint64(label)<<(f.ValueBits&63) | uint64(value)
	word = word<<(f.IndexBits&63) | uint64(index)
	return (word<<(f.SlotBits&63) | uint64(slot)) << tagFlags
}

// Pack returns a tag as it stands on the pins.
func (f *TagFormat) Pack(t Tag) uint64 {
	word := f.pack(t.Slot, t.Index, t.Value, t.Label)
	if t.Counted {
		word |= tagCounted
	}
	if t.Last {
		word |= tagLast
	}
	return word
}

// Unpack is the reverse of Pack.
func (f *TagFormat) Unpack(word uint64) Tag {
	value, label := f.Place(word)
	return Tag{
		Counted: word&tagCounted != 0, Last: word&tagLast != 0, Slot: f.Slot(word),
		Index: int(word >> tagFlags >> (f.SlotBits & 63) & Mask(f.IndexBits)), Value: value, Label: label,
	}
}

// Place returns just the Value and the Label.
func (f *TagFormat) Place(word uint64) (value uint32, label uint16) {
	word >>= (tagFlags + f.SlotBits + f.IndexBits) & 63
	return uint32(word & (bit(f.ValueBits) - 1)), uint16(word >> (f.ValueBits & 63))
}

// Slot returns just that field.
func (f *TagFormat) Slot(word uint64) int { return int(word >> tagFlags & (bit(f.SlotBits) - 1)) }
