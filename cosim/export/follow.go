package export

import (
	"context"
	"io"
	"path/filepath"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/internal/behind"
)

// readAhead is in batches. Reading, formatting each file and writing it all run at the same time.
const readAhead = 2

// batch is a run of cycles.
type batch struct {
	first   int64
	in, out pins.Frames
}

// follow drafts the files that follow the cycles, and returns each file's draft and error.
func (s *Source) follow(ctx context.Context, folder string, files []File) ([]*atomicfile.Draft, []error) {
	var (
		writing sync.WaitGroup
		feeds   []chan batch
		unread  error // set before the feeds close
	)
	drafts, failures := make([]*atomicfile.Draft, len(files)), make([]error, len(files))
	for i, file := range files {
		if file.appendCycle == nil {
			continue
		}
		feed := make(chan batch, readAhead)
		feeds = append(feeds, feed)
		format := func(out *behind.Buffer) error {
			out.Text = file.head
			for b := range feed {
				for i := range b.in.Len() {
					out.Text = file.appendCycle(out.Text, b.first+int64(i), b.in.At(i), b.out.At(i))
					if err := out.Pass(); err != nil {
						return err
					}
				}
			}
			return unread
		}
		writing.Go(func() {
			write := func(to io.Writer) error { return behind.Write(to, format) }
			drafts[i], failures[i] = atomicfile.Prepare(filepath.Join(folder, file.name), write)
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
	return drafts, failures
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
		s.cycles += int64(count)
		if end == io.EOF {
			return nil
		}
		if end != nil {
			return end
		}
	}
	return context.Cause(ctx)
}
