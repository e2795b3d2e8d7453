package behind

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
)

// disk takes writes until it is full.
type disk struct {
	bytes.Buffer
	room int
}

var errFull = errors.New("full")

func (d *disk) Write(text []byte) (int, error) {
	if d.Len()+len(text) > d.room {
		return 0, errFull
	}
	return d.Buffer.Write(text)
}

func TestAllIsWrittenInOrderOrTheFailureIsReported(t *testing.T) {
	const lines, lineBytes = 3 * chunks * chunkBytes / 64, 64
	var want []byte
	for line := range lines {
		want = fmt.Appendf(want, "%063d\n", line)
	}
	want = append(want, "end"...)
	for _, room := range []int{0, len(want) / 2, len(want) - 1, len(want)} {
		d := &disk{room: room}
		err := Write(d, func(b *Buffer) (err error) {
			for at := 0; at < len(want) && err == nil; at += lineBytes {
				b.Text = append(b.Text, want[at:min(at+lineBytes, len(want))]...)
				err = b.Pass()
			}
			return err
		})
		fits := room == len(want)
		if errors.Is(err, errFull) == fits || !bytes.HasPrefix(want, d.Bytes()) || fits && d.Len() != room {
			t.Errorf("room for %d of %d bytes: wrote %d, with error %v", room, len(want), d.Len(), err)
		}
	}
}
