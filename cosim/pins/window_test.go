package pins

import (
	"math/big"
	"slices"
	"testing"

	"hwsim/hwmodel/random"
)

// One long number is the reference, at every place and width.
func TestAWindowTouchesItsOwnBitsAlone(t *testing.T) {
	draws, whole := random.New(1), Pin{Count: 1, Bits: 192}
	for at := range 128 {
		for width := 1; width <= 64; width++ {
			f, w, value := Frame{draws.Uint64(), draws.Uint64(), draws.Uint64(), 0}, NewWindow(at, width), draws.Uint64()
			want := whole.Value(f, 0)
			for i := range width {
				want.SetBit(want, at+i, uint(value>>i&1))
			}
			w.Put(f, value)
			got := whole.Value(f, 0)
			readsBack := w.Get(f) == value&mask(width) && w.Holds(f, value) && !w.Holds(f, value^1<<(width-1))
			if got.Cmp(want) != 0 || !readsBack {
				t.Fatalf("%d bits at %d: putting %#x gives %#x, want %#x", width, at, value, got, want)
			}
			more := ^value & mask(width) / 3
			w.Add(f, more)
			if got := whole.Value(f, 0); got.Cmp(want.Add(want, new(big.Int).Lsh(new(big.Int).SetUint64(more), uint(at)))) != 0 {
				t.Fatalf("%d bits at %d: adding %#x gives %#x, want %#x", width, at, more, got, want)
			}
		}
	}
}

func TestSparseFindsFieldsThatCrossWords(t *testing.T) {
	var bus Bus
	p, draws := bus.Add(Pin{Count: 9, Bits: 30, Fields: []Field{{Bits: 10}, {Bits: 10}, {Bits: 10}}}), random.New(1)
	sparse := p.Sparse()
	for range 100 {
		var want []Entry
		f := bus.Frames(1).At(0)
		for field := range 27 {
			value := 1 + draws.Below(1023)
			if draws.OneIn(3) {
				f.Or(10*field, uint64(value))
				want = append(want, Entry{uint8(field / 3), uint8(field % 3), uint16(value)})
			}
		}
		if got := slices.Collect(sparse.All(f)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
