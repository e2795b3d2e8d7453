// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// Write gives path the content that write produces, making its folder if need
// be. If anything fails, a file already there stays as it was.
// A file that is replaced keeps its permissions.
func Write(path string, write func(io.Writer) error) error {
	draft, err := Prepare(path, write)
	if err != nil {
		return err
	}
	return Commit(draft)
}

// Draft is a file that is whole, but not yet in its place. A nil one has nothing left to do.
type Draft struct {
	path, temporary string
	file            *os.File
	name            func() error
}

// Prepare is the first half of Write. Commit or Discard must follow.
func Prepare(path string, write func(io.Writer) error) (d *Draft, err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	earlier, _ := os.Stat(path)
	if earlier != nil && !earlier.Mode().IsRegular() {
		return nil, inPlace(path, write) // a device or pipe must not be replaced
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	d = &Draft{path: path, temporary: filepath.Join(filepath.Dir(path), ".hwsim-"+rand.Text())}
	d.file, d.name, err = create(d.temporary)
	if err != nil {
		return nil, d.naming(err)
	}
	if earlier != nil {
		_ = d.file.Chmod(earlier.Mode()) // some file systems have no modes
	}
	err = write(d.file)
	if err == nil {
		err = d.file.Sync()
	}
	if err != nil {
		Discard(d)
		return nil, d.naming(err)
	}
	return d, nil
}

// Commit puts drafts in their places. Wherever a kill stops it, none stands beside a file that another replaces.
func Commit(drafts ...*Draft) error {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *Draft) bool { return d == nil })
	defer Discard(drafts...)
	for _, d := range drafts {
		if err := errors.Join(d.name(), d.file.Close()); err != nil {
			return d.naming(err)
		}
	}
	for _, d := range drafts[min(1, len(drafts)):] {
		_ = os.Remove(d.path) // there may be none
	}
	for _, d := range drafts {
		if err := os.Rename(d.temporary, d.path); err != nil {
			return err
		}
	}
	return nil
}

// Discard removes the drafts that are not in their places.
func Discard(drafts ...*Draft) {
	for _, d := range drafts {
		if d != nil {
			_, _ = d.file.Close(), os.Remove(d.temporary) // it may be closed, or have no name
		}
	}
}

// naming makes an error of the temporary file speak of the path.
func (d *Draft) naming(err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok && failed.Path == d.temporary {
		failed.Path = d.path
	}
	return err
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return WriteAll(map[string][]byte{path: content})
}

// WriteAll is WriteBytes for files that belong together: if one cannot be written, none is.
func WriteAll(contents map[string][]byte) error {
	var drafts []*Draft
	for path, content := range contents {
		draft, err := Prepare(path, func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		})
		if err != nil {
			Discard(drafts...)
			return err
		}
		drafts = append(drafts, draft)
	}
	return Commit(drafts...)
}

func inPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// createNamed makes a file that has its name from the start.
func createNamed(path string) (file *os.File, name func() error, err error) {
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return file, func() error { return nil }, err
}
