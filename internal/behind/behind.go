// Package behind writes on another goroutine, since making a long text and writing it each take a core.
package behind

import (
	"cmp"
	"io"
	"slices"
)

const (
	chunkBytes = 1 << 18 // long enough that handing it over costs little
	chunks     = 4
)

// Buffer holds text that has yet to be written. Its user appends to Text.
type Buffer struct {
	Text []byte

	full  chan []byte
	empty chan written
	err   error
}

type written struct {
	room []byte
	err  error // of this write, or an earlier one
}

// Write writes what produce puts in a buffer. An error in writing comes before that of produce.
func Write(to io.Writer, produce func(*Buffer) error) error {
	b := &Buffer{full: make(chan []byte, chunks), empty: make(chan written, chunks)}
	for range chunks - 1 {
		b.empty <- written{}
	}
	go func() {
		defer close(b.empty)
		var err error
		for text := range b.full {
			if err == nil {
				_, err = to.Write(text)
			}
			b.empty <- written{text[:0], err}
		}
	}()
	err := produce(b)
	b.full <- b.Text
	close(b.full)
	for w := range b.empty {
		b.err = w.err
	}
	return cmp.Or(b.err, err)
}

// Pass hands Text over if it is long enough. It returns an error once a write has failed.
func (b *Buffer) Pass() error {
	if len(b.Text) >= chunkBytes {
		b.pass()
	}
	return b.err
}

func (b *Buffer) pass() {
	length := len(b.Text)
	b.full <- b.Text
	w := <-b.empty
	b.Text, b.err = slices.Grow(w.room, length), w.err
}
