package pins

import (
	"iter"
	"math/bits"
)

// Sparse reads a pin whose fields are mostly zero, as credits are, without visiting those.
type Sparse struct {
	ones  uint64 // the most that a field holds
	words []sparseWord
}

// sparseWord is as many whole fields as a word can hold.
type sparseWord struct {
	Window
	fieldAt [64]struct{ element, field, shift uint8 } // by bit
}

// Entry is a field that is not zero.
type Entry struct {
	Element, Field uint8
	Value          uint16
}

// Sparse returns the reader of a pin. Its fields must all have one width, of up to 16 bits.
func (p *Pin) Sparse() Sparse {
	width := p.Fields[0].Bits
	s := Sparse{ones: mask(width)}
	for first, wordBits := 0, 64/width*width; first < p.Width(); first += wordBits {
		word := sparseWord{Window: NewWindow(p.At(0)+first, min(wordBits, p.Width()-first))}
		for at := range wordBits {
			field, to := (first+at)/width, &word.fieldAt[at]
			to.element, to.field, to.shift = uint8(field/len(p.Fields)), uint8(field%len(p.Fields)), uint8(at-at%width)
		}
		s.words = append(s.words, word)
	}
	return s
}

// All yields the entries of a frame, in order.
func (s *Sparse) All(f Frame) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range s.words {
			w := &s.words[i]
			for rest := w.Get(f); rest != 0; {
				at := &w.fieldAt[bits.TrailingZeros64(rest)&63]
				value := rest >> (at.shift & 63) & s.ones
				rest ^= value << (at.shift & 63)
				if !yield(Entry{at.element, at.field, uint16(value)}) {
					return
				}
			}
		}
	}
}
