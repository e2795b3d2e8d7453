// Package outfile holds the one rule for the files that users ask a command to write. An output replaces only an
// earlier output of its own kind, and never a file that the command also reads or writes. It appears whole or not
// at all. If its name ends in .gz, it is compressed.
package outfile

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/internal/textfile"
)

// File is an output. One with no path was not asked for.
type File struct {
	Flag string // that names it, such as "--junit"
	Path string
	Kind Kind
}

// Check refuses outputs that break the rule, for a command that reads these inputs. Call it before the work begins.
func Check(inputs []string, outputs ...File) error {
	var written []string
	for _, output := range outputs {
		if output.Path == "" {
			continue
		}
		if err := output.check(inputs, written); err != nil {
			return err
		}
		written = append(written, output.Path)
	}
	return nil
}

func (f File) check(inputs, written []string) error {
	existing, _ := os.Stat(f.Path)
	if existing != nil && existing.IsDir() || os.IsPathSeparator(f.Path[len(f.Path)-1]) {
		return f.refuse("is a folder")
	}
	if existing != nil && !existing.Mode().IsRegular() {
		return nil // a device or a pipe is written to, not replaced
	}
	extension := strings.ToLower(filepath.Ext(textfile.PlainName(f.Path)))
	switch {
	case slices.ContainsFunc(inputs, f.isAt):
		return f.refuse("would overwrite a file that this command reads")
	case slices.ContainsFunc(written, f.isAt):
		return f.refuse("would overwrite another output of this command")
	case extension == ".toml" || extension == ".hwv" && f.Kind != Vector:
		return f.refuse("would be taken for another kind of file, since its name has " + extension)
	case existing == nil || existing.Size() == 0:
		return nil
	}
	start, err := readStart(f.Path)
	if err != nil {
		return fault.BadInput.Errorf("%s %s: cannot tell what it would overwrite: %w", f.Flag, f.Path, err)
	}
	if !f.Kind.start.Match(start) {
		return f.refuse("would overwrite a file that is no " + f.Kind.name)
	}
	return nil
}

func (f File) refuse(problem string) error {
	return fault.BadInput.Errorf("%s %s %s; give another name", f.Flag, f.Path, problem)
}

// isAt tells whether a path leads to the file, which need not exist yet.
func (f File) isAt(path string) bool {
	return path != "" && samePlace(f.Path, path)
}

func samePlace(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	if first != nil || second != nil {
		return os.SameFile(first, second)
	}
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	return filepath.Base(a) == filepath.Base(b) && samePlace(filepath.Dir(a), filepath.Dir(b))
}

// readStart returns enough of a file's content to tell its kind.
func readStart(path string) ([]byte, error) {
	const startBytes = 1 << 16 // more than any table's header
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(textfile.Decode(textfile.Decompress(file)), startBytes))
}

// Write gives write the file to fill, or nil if it was not asked for. If that fails, an earlier file stays.
func (f File) Write(write func(io.Writer) error) error {
	if f.Path == "" {
		return write(nil)
	}
	if textfile.PlainName(f.Path) == f.Path {
		return atomicfile.Write(f.Path, write)
	}
	return atomicfile.Write(f.Path, func(to io.Writer) error {
		compressor, err := gzip.NewWriterLevel(to, gzip.BestSpeed)
		if err != nil {
			return err
		}
		if err := write(compressor); err != nil {
			return err
		}
		return compressor.Close()
	})
}

// Empty empties the earlier output, which a kill would else leave to be taken for the new one.
func (f File) Empty() {
	_ = os.Truncate(f.Path, 0) // there may be none, and Write tells of one that cannot be written
}
