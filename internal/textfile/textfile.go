// Package textfile finds and reads the text files that users save.
package textfile

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hwsim/fault"
)

// MaxBytes bounds a file that is read whole.
const MaxBytes = 1 << 20

// Decode returns text as UTF-8, without the byte-order mark that may say it is UTF-16.
func Decode(from io.Reader) io.Reader {
	const block = 1 << 16 // the library would read 4 KiB at a time
	return transform.NewReader(bufio.NewReaderSize(from, block), unicode.BOMOverride(transform.Nop))
}

// Read returns all of a small file.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.BadInput.Errorf("%w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Decode(file), MaxBytes+1))
	if err != nil {
		return "", fault.BadInput.Errorf("%w", err)
	}
	if len(text) > MaxBytes {
		return "", fault.BadInput.Errorf("%s is past the limit of %d bytes", path, MaxBytes)
	}
	return string(text), nil
}

// Resolve returns the path that a file in this folder means by a name, which may have Windows' backslashes.
func Resolve(folder, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}
