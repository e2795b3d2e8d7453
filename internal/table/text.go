package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"hwsim/internal/textfile"
)

// Limits on a file, once it is decompressed.
const (
	maxBytes    = 1 << 30
	maxLines    = 20_000_000
	maxRowBytes = 1 << 20
)

const bufferBytes = 1 << 16

var errLongRow = fmt.Errorf("the row is past the limit of %d bytes", maxRowBytes)

// text is a file's, decompressed and decoded.
type text struct {
	*bufio.Reader
	io.Closer
	allowed io.LimitedReader // keeps a row without end out of memory
}

// open measures a file first, so that one which is too large is refused before any of it is kept.
func open(path string) (*text, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s is past the limit of %d bytes", path, maxBytes)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &text{Closer: file}
	t.allowed.R, err = fromStart(file)
	if err == nil {
		err = measure(t.allowed.R)
	}
	if err == nil {
		t.allowed.R, err = fromStart(file)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	t.Reader = bufio.NewReaderSize(&t.allowed, bufferBytes)
	return t, nil
}

func fromStart(file *os.File) (content io.Reader, err error) {
	content = io.NewSectionReader(file, 0, maxBytes)
	if strings.EqualFold(filepath.Ext(file.Name()), ".gz") {
		content, err = gzip.NewReader(content)
		if err != nil {
			return nil, err
		}
	}
	decoded := bufio.NewReaderSize(textfile.Decode(content), bufferBytes)
	start, err := decoded.Peek(bufferBytes)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if bytes.ContainsRune(start, '\r') && !bytes.ContainsRune(start, '\n') { // a spreadsheet's "Macintosh" format
		return transform.NewReader(decoded, runes.Map(returnToNewline)), nil
	}
	return decoded, nil
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func measure(content io.Reader) error {
	block, size, lines := make([]byte, bufferBytes), 0, 0
	for {
		n, err := content.Read(block)
		size += n
		lines += bytes.Count(block[:n], []byte("\n"))
		switch {
		case size > maxBytes:
			return fmt.Errorf("its text is past the limit of %d bytes", maxBytes)
		case lines > maxLines:
			return fmt.Errorf("it is past the limit of %d lines", maxLines)
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
	}
}

// allowRow lets a little more than the longest row be read.
func (t *text) allowRow() { t.allowed.N = maxRowBytes + bufferBytes }

// line returns the next one. The last need not end in a line break.
func (t *text) line() (string, error) {
	t.allowRow()
	line, err := t.ReadString('\n')
	if len(line) > maxRowBytes {
		return "", errLongRow
	}
	if err == io.EOF && line != "" {
		err = nil
	}
	return line, err
}

// atRemark tells whether the next line is empty or a remark, in which quotes mean nothing.
func (t *text) atRemark() bool {
	start, _ := t.Peek(2)
	return len(start) > 0 && start[0] == '\n' || string(start) == "\r\n" || string(start) == "# "
}

// atNumbers tells whether the next line is a row with a digit in it, as a header seldom is.
func (t *text) atNumbers() bool {
	start, _ := t.Peek(1 << 10)
	line, _, _ := bytes.Cut(start, []byte("\n"))
	return !t.atRemark() && bytes.ContainsAny(line, "0123456789")
}
