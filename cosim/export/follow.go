package export

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/vector"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
)

// Reading, formatting each file and writing it all run at the same time.
const (
	readAhead  = 2       // batches
	chunkBytes = 1 << 18 // the most that passes from formatting to writing at once
)

// batch is a run of cycles.
type batch struct {
	first   int64
	in, out pins.Frames
}

// follow writes the files that follow the cycles, and returns each file's error.
func (s *Source) follow(ctx context.Context, folder string, files []File) []error {
	var (
		writing sync.WaitGroup
		feeds   []chan batch
		unread  error // set before the feeds close
	)
	failures := make([]error, len(files))
	for i, file := range files {
		if file.Follow == nil {
			continue
		}
		feed := make(chan batch, readAhead)
		feeds = append(feeds, feed)
		cycles := func(visit func(int64, pins.Frame, pins.Frame)) error {
			for b := range feed {
				for i := range b.in.Len() {
					visit(b.first+int64(i), b.in.At(i), b.out.At(i))
				}
			}
			return unread
		}
		writing.Go(func() {
			failures[i] = atomicfile.Write(filepath.Join(folder, file.Name), func(to io.Writer) error {
				return writeBehind(to, func(to io.Writer) error { return file.Follow(to, cycles) })
			})
			for range feed { // a file that fails must not hold up the others
			}
		})
	}
	if len(feeds) > 0 {
		unread = s.read(func(reader *vector.Reader) error { return s.broadcast(ctx, reader, feeds) })
	}
	for _, feed := range feeds {
		close(feed)
	}
	writing.Wait()
	return failures
}

func (s *Source) broadcast(ctx context.Context, reader *vector.Reader, feeds []chan batch) error {
	if layout(&reader.Spec) != layout(&s.Spec) {
		return fault.BadInput.Errorf("%s changed while it was being exported", s.path)
	}
	// Besides those that wait in a feed, one is being formatted and one is being read.
	var ring [readAhead + 2]batch
	s.cycles = 0
	for turn := 0; ctx.Err() == nil; turn++ {
		b := &ring[turn%len(ring)]
		if turn < len(ring) {
			b.in, b.out = s.Inputs.Frames(cosim.BatchCycles(&s.Spec)), s.Outputs.Frames(cosim.BatchCycles(&s.Spec))
		}
		count, end := reader.Read(b.in, b.out, nil)
		for _, feed := range feeds {
			feed <- batch{s.cycles, b.in.Slice(0, count), b.out.Slice(0, count)}
		}
		if s.cycles += int64(count); end == io.EOF {
			return nil
		} else if end != nil {
			return end
		}
	}
	return context.Cause(ctx)
}

// writeBehind lets produce go on while its last chunk is written.
func writeBehind(to io.Writer, produce func(io.Writer) error) error {
	chunks, producer := io.Pipe()
	produced := make(chan error)
	go func() { produced <- cmp.Or(produce(producer), producer.Close()) }()
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, chunks, make([]byte, chunkBytes)) // a file's own ReadFrom has a small buffer
	chunks.CloseWithError(err)
	return cmp.Or(err, <-produced)
}
