package link

import (
	"bytes"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// frames returns the contents of the sound frames in what comes from the line.
func (d *decoder) frames(line []byte) (contents [][]byte) {
	for _, b := range line {
		if content, _ := d.add(b); content != nil {
			contents = append(contents, content)
		}
	}
	return contents
}

// Whatever comes before a frame, it arrives whole. With one byte altered it never arrives as another.
func FuzzFrames(f *testing.F) {
	f.Add([]byte{escape}, []byte{flag, escape, flag ^ flip}, uint16(1), byte(flip))
	f.Add(encode([]byte{1, 2, done}), []byte{}, uint16(7), byte(1))
	f.Fuzz(func(t *testing.T, noise, body []byte, at uint16, change byte) {
		content := append([]byte{1, 2, 3}, body[:min(len(body), 1<<12)]...)
		line, d := encode(slices.Clone(content)), decoder{}
		for _, got := range d.frames(append(slices.Clone(noise), flag)) {
			if len(got) < headerBytes {
				t.Errorf("the frame % x has no header", got)
			}
		}
		if got := d.frames(line); len(got) != 1 || !bytes.Equal(got[0], content) {
			t.Fatalf("sent % x, got % x", content, got)
		}
		i := int(at) % len(line)
		framing := []byte{flag, escape} // a frame that is cut or shifted is only very likely to fail its CRC
		if slices.Contains(framing, line[i]) || slices.Contains(framing, line[i]^change) {
			return
		}
		line[i] ^= change
		if change != 0 && d.frames(line) != nil {
			t.Errorf("% x passes for sound", line)
		}
	})
}

// scripted is a transport whose far end is a function.
type scripted struct {
	decoder
	answer  func(request []byte) (line []byte)
	replies chan []byte
}

func (s *scripted) Write(line []byte) (int, error) {
	for _, request := range s.frames(line) {
		select {
		case s.replies <- s.answer(request):
		default: // the bridge's buffer is full
		}
	}
	return len(line), nil
}

func (s *scripted) Read(buffer []byte) (int, error) {
	select {
	case line := <-s.replies:
		return copy(buffer, line), nil
	case <-time.After(100 * time.Millisecond):
		return 0, nil
	}
}

func (s *scripted) Close() error { return nil }

// converse greets a far end and sends it numbered requests, each for a result of two bytes. It returns the results.
func converse(t *testing.T, window, count int, answer func([]byte) []byte) (results [][]byte, err error) {
	l := New(func(int) (Transport, error) { return &scripted{answer: answer, replies: make(chan []byte, 256)}, nil }, 9600)
	defer l.Close()
	if _, err := l.Greet(t.Context()); err != nil {
		return nil, err
	}
	request := func(i int64) Request { return Request{Body: []byte{1, byte(i), byte(i >> 8)}, ResultBytes: 2} }
	err = l.Exchange(t.Context(), window, int64(count), request, func(i int64, result []byte) error {
		results = append(results, result)
		if int(i) != len(results)-1 || len(result) != 2 {
			t.Errorf("result %d comes as number %d, and is % x", len(results)-1, i, result)
		}
		return nil
	})
	if err == nil && len(results) != count {
		t.Errorf("%d results of %d, and no error", len(results), count)
	}
	return results, err
}

// The far end keeps the protocol of docs/firmware.md, and the line does to each frame what the next
// of the fates says. Every request is executed once and in order, and gets its own result.
func FuzzLossyLine(f *testing.F) {
	f.Add(uint8(1), uint16(300), []byte{0, 1, 2, 3, 4, 0, 0, 1, 1, 2, 2})
	f.Add(uint8(5), uint16(70), bytes.Repeat([]byte{0, 4, 0, 3, 1}, 12))
	f.Fuzz(func(t *testing.T, slotBits uint8, count uint16, fates []byte) {
		synctest.Test(t, func(t *testing.T) {
			stored, executed, harms := make([][]byte, 1<<(slotBits%6)), 0, 0
			respond := func(request []byte) []byte {
				slot := &stored[int(request[1])%len(stored)]
				switch ahead := int8(request[1] - byte(executed)); {
				case request[2] == 0:
					return []byte{greeted}
				case ahead > 0:
					return []byte{early}
				case ahead == 0:
					*slot = request[3:]
					if !bytes.Equal(*slot, []byte{byte(executed), byte(executed >> 8)}) {
						t.Errorf("% x is executed as request %d", request, executed)
					}
					executed++
				}
				return append([]byte{done}, *slot...)
			}
			const lostRequest, lostReply, damagedReply, lostFlag = 1, 2, 3, 4
			results, err := converse(t, len(stored), int(count%600), func(request []byte) []byte {
				var fate byte
				if len(fates) > 0 {
					fate, fates = fates[0]%5, fates[1:]
				}
				harms += min(int(fate), 1)
				if fate == lostRequest {
					return nil
				}
				line := encode(slices.Concat(request[:2], respond(request)))
				switch fate {
				case lostReply:
					return nil
				case damagedReply:
					return line[1:]
				case lostFlag:
					return line[:len(line)-1]
				}
				return line
			})
			for i, result := range results {
				if !bytes.Equal(result, []byte{byte(i), byte(i >> 8)}) {
					t.Errorf("request %d gets % x", i, result)
				}
			}
			if err != nil && harms < 3 {
				t.Errorf("%d lost frames end it: %v", harms, err)
			}
		})
	})
}

// The far end says anything, in sound frames, and goes round in its text for ever. The link still comes to an end.
func FuzzReplies(f *testing.F) {
	f.Add([]byte("\x00\x00\x80hello|\x00\x00\x81ab|\x00\x00\x82|\x00\x00\x81cd"))
	f.Add([]byte("\x00\x00\x80|\xff\xff\x81abc|\x00\x00\x83"))
	f.Fuzz(func(t *testing.T, text []byte) {
		synctest.Test(t, func(t *testing.T) {
			replies, next, start := bytes.Split(text, []byte("|")), 0, time.Now()
			const count = 6
			_, err := converse(t, 4, count, func(request []byte) []byte {
				reply := slices.Clone(replies[next])
				next++
				if next == len(replies) {
					next = min(1, next-1) // it is greeted once
				}
				for i := range min(len(reply), 2) {
					reply[i] += request[i]
				}
				return encode(reply[:min(len(reply), 1000)])
			})
			if took := time.Since(start); took > count*maxTries*Patience {
				t.Errorf("it takes %v, and ends with %v", took, err)
			}
		})
	})
}
