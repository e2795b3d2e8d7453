package vector

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/textfile"
)

// ErrAltered marks a vector whose checksum does not match.
var ErrAltered = errors.New("the checksum does not match: the file was altered or damaged")

// Reader reads a vector. What it returns can be trusted only once Read has
// returned io.EOF, since the checksum comes last.
type Reader struct {
	Header
	name   string
	lines  *bufio.Scanner
	line   int
	rows   *rowFormat
	sum    checksum
	cycles int64
	err    error // what ended the reading
}

// NewReader reads a vector's header. The name is for messages.
func NewReader(name string, from io.Reader) (*Reader, error) {
	r := &Reader{name: name, lines: bufio.NewScanner(decoded(textfile.Decompress(from)))}
	r.lines.Buffer(make([]byte, 1<<16), maxLine)
	if err := r.readHeader(); err != nil {
		return nil, r.locate(err)
	}
	r.rows, r.sum = newRowFormat(&r.Spec), newChecksum(&r.Header)
	return r, nil
}

// decoded returns a file's text as UTF-8. Only one that begins with a byte-order mark pays for the copying.
func decoded(from io.Reader) io.Reader {
	text := bufio.NewReaderSize(from, 16) // larger reads pass it by
	if first, _ := text.Peek(1); len(first) == 1 && first[0] < utf8.RuneSelf {
		return text
	}
	return textfile.Decode(text)
}

// Read fills frames with the next cycles, and returns how many. With the last
// cycles of a sound file it returns io.EOF. lines, if not nil, gets each cycle's line number.
func (r *Reader) Read(inputs, outputs pins.Frames, lines []int) (cycles int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	var line []byte
	for room := inputs.Len(); cycles < room; cycles++ {
		line, err = r.next()
		if err != nil || bytes.HasPrefix(line, []byte("end")) {
			break
		}
		if err = r.parseRow(line, inputs.At(cycles), outputs.At(cycles)); err != nil {
			break
		}
		if lines != nil {
			lines[cycles] = r.line
		}
	}
	r.rows.Flush()
	r.sum.add(inputs.Slice(0, cycles), outputs.Slice(0, cycles))
	if err == nil && cycles < inputs.Len() {
		if err = r.checkEnd(string(line)); err == nil {
			r.err = io.EOF
		}
	}
	if err != nil {
		r.err = r.locate(err)
	}
	return cycles, r.err
}

// Finish reads whatever is left, and returns nil if the file is sound.
func (r *Reader) Finish(ctx context.Context) error {
	inputs, outputs := r.Inputs.Frames(64), r.Outputs.Frames(64)
	for ctx.Err() == nil {
		if _, err := r.Read(inputs, outputs, nil); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (r *Reader) locate(err error) error {
	return fault.BadInput.Errorf("%s:%d: %w", r.name, max(r.line, 1), err)
}

var errTruncated = errors.New("the file is truncated: it stops before its `end` line")

// next returns the next line that is neither empty nor a comment.
func (r *Reader) next() ([]byte, error) {
	for r.lines.Scan() {
		r.line++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 && line[0] != '#' {
			return line, nil
		}
	}
	if err := r.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		r.line++
		return nil, fmt.Errorf("the line is past the limit of %d bytes", maxLine)
	} else if err != nil {
		return nil, err
	}
	return nil, errTruncated
}

func (r *Reader) readHeader() error {
	first, err := r.next()
	if errors.Is(err, errTruncated) {
		return errors.New("the file is empty")
	} else if err != nil {
		return err
	}
	number, isVector := strings.CutPrefix(string(first), magic)
	if version, err := strconv.Atoi(strings.TrimSpace(number)); !isVector || err != nil || version < 1 {
		return fmt.Errorf("not a vector: it does not begin with %q and a format version", magic)
	} else if version > Version {
		return fmt.Errorf("format version %d is newer than this hwsim, which reads up to %d; upgrade hwsim", version, Version)
	}
	var scenario strings.Builder
	for lines, size := 0, 0; lines < maxHeaderLines && size < maxHeaderBytes; lines++ {
		line, err := r.next()
		if err != nil {
			return err
		}
		switch words := strings.Fields(string(line)); words[0] {
		case "cycle":
			r.Scenario = scenario.String()
			return r.checkHeader(strings.Join(words, " "))
		case "scenario":
			fmt.Fprintf(&scenario, "%s\n", bytes.TrimSpace(line[len(words[0]):]))
		default:
			if err := r.parseLine(words); err != nil {
				return err
			}
		}
		size += len(line)
	}
	return fmt.Errorf("the header is past the limit of %d lines or %d bytes", maxHeaderLines, maxHeaderBytes)
}

func (r *Reader) checkHeader(columns string) error {
	switch {
	case r.Unit == "" || r.Revision < 1 || len(r.Inputs) == 0 || len(r.Outputs) == 0:
		return errors.New("the header must give a unit, its revision, inputs and outputs")
	case columns != r.columns():
		return fmt.Errorf("the columns are not those of the declared pins: want %.2000q", r.columns())
	}
	return nil
}

func (r *Reader) parseRow(line []byte, inputs, outputs pins.Frame) error {
	var cycle int64
	next := 0
	for ; next < min(len(line), 18) && line[next]-'0' < 10; next++ {
		cycle = cycle*10 + int64(line[next]-'0')
	}
	if next == 0 || cycle != r.cycles {
		return fmt.Errorf("want the row of cycle %d, not %.20q: the file is truncated or altered", r.cycles, line)
	}
	if err := r.rows.parse(line[next:], inputs, outputs); err != nil {
		return fmt.Errorf("cycle %d: %w", cycle, err)
	}
	r.cycles++
	return nil
}

func (r *Reader) checkEnd(line string) error {
	words := strings.Fields(line)
	switch {
	case len(words) != 3 || words[0] != "end" || len(words[2]) != 16:
		return errors.New("the file is truncated or altered: want `end CYCLES CHECKSUM`")
	case words[1] != strconv.FormatInt(r.cycles, 10):
		const text = "the file is truncated or altered: it has %d cycles, and this line counts %.20s"
		return fmt.Errorf(text, r.cycles, words[1])
	case r.cycles == 0:
		return errors.New("the vector is empty: it has no cycles")
	case !strings.EqualFold(words[2], r.sum.String()):
		return fmt.Errorf("%w (its content gives %s)", ErrAltered, r.sum)
	}
	if _, err := r.next(); err == nil {
		return errors.New("something follows the `end` line")
	} else if !errors.Is(err, errTruncated) {
		return err
	}
	return nil
}
