package textfile

import (
	"bufio"
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"
)

// PlainName returns a file's name without the .gz that says it is compressed.
func PlainName(name string) string {
	if extension := filepath.Ext(name); strings.EqualFold(extension, ".gz") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Decompress returns the content of a gzip stream, and any other stream as it is.
func Decompress(from io.Reader) io.Reader {
	const magic = "\x1f\x8b"
	buffered := bufio.NewReader(from) // larger reads pass it by
	start, _ := buffered.Peek(len(magic))
	if string(start) != magic {
		return buffered
	}
	content, err := gzip.NewReader(buffered)
	if err != nil {
		return brokenReader{err}
	}
	return content
}

type brokenReader struct{ err error }

func (r brokenReader) Read([]byte) (int, error) { return 0, r.err }
