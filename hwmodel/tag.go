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

// A tag's flags.
const (
	tagCounted = 1 << iota
	tagLast
	tagFlags = iota // their number
)

func isCounted(tag uint64) bool { return tag&tagCounted != 0 }
func isLast(tag uint64) bool    { return tag&tagLast != 0 }

// Limits on the width of a tag, and of its Value.
const (
	MaxTagBits   = 64
	MaxValueBits = 32
)

// TagFormat gives the widths of a Tag's fields, as rtl/tag.svh does. NewTagFormat makes one.
type TagFormat struct {
	SlotBits, IndexBits, ValueBits, LabelBits int
	FlitBits                                  int // of a length or offset, which Value has room for

	slot, index, value, label bitField
}

// NewTagFormat returns the format for messages whose lengths have flitBits bits.
// The protocol's Needs give chunkPackets and valueBits.
func NewTagFormat(slots, chunkPackets, valueBits, flitBits, labelBits int) TagFormat {
	f := TagFormat{
		SlotBits: bitsFor(slots), IndexBits: bitsFor(chunkPackets), ValueBits: max(flitBits, valueBits),
		LabelBits: labelBits, FlitBits: flitBits,
	}
	f.slot = newBitField(tagFlags, f.SlotBits)
	f.index = f.slot.next(f.IndexBits)
	f.value = f.index.next(f.ValueBits)
	f.label = f.value.next(f.LabelBits)
	return f
}

// bitsFor returns the width of a field that tells that many things apart. It is never 0.
func bitsFor(count int) int { return bits.Len(uint(max(count, 2) - 1)) }

// Bits returns the width of the whole.
func (f *TagFormat) Bits() int {
	return tagFlags + f.SlotBits + f.IndexBits + f.ValueBits + f.LabelBits
}

// fields returns a tag without flags.
func (f *TagFormat) fields(slot, index int, value uint32, label uint16) uint64 {
	return f.slot.of(uint64(slot)) | f.index.of(uint64(index)) | f.value.of(uint64(value)) | f.label.of(uint64(label))
}

// Pack returns a tag as it stands on the pins.
func (f *TagFormat) Pack(t Tag) uint64 {
	word := f.fields(t.Slot, t.Index, t.Value, t.Label)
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
		Counted: isCounted(word), Last: isLast(word),
		Slot: f.Slot(word), Index: f.Index(word), Value: value, Label: label,
	}
}

// Place returns just the Value and the Label.
func (f *TagFormat) Place(word uint64) (value uint32, label uint16) {
	return f.Value(word), uint16(f.label.in(word))
}

// Slot returns just that field.
func (f *TagFormat) Slot(word uint64) int { return int(f.slot.in(word)) }

// Index returns just that field.
func (f *TagFormat) Index(word uint64) int { return int(f.index.in(word)) }

// Value returns just that field.
func (f *TagFormat) Value(word uint64) uint32 { return uint32(f.value.in(word)) }

// Wrap cuts a number to the width of Value, as a register of that width does.
func (f *TagFormat) Wrap(number uint32) uint32 { return number & uint32(f.value.mask) }
