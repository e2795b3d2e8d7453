// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write gives path the content that write produces, making its folder if need
// be. If anything fails, a file already there stays as it was.
// A file that is replaced keeps its permissions.
func Write(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	earlier, _ := os.Stat(path)
	if earlier != nil && !earlier.Mode().IsRegular() {
		return inPlace(path, write) // a device or pipe must not be replaced
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".hwsim-"+rand.Text())
	file, name, err := create(temporary)
	if err != nil {
		return naming(path, temporary, err)
	}
	if earlier != nil {
		_ = file.Chmod(earlier.Mode()) // some file systems have no modes
	}
	if err = write(file); err == nil {
		err = errors.Join(file.Sync(), name())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have had a name
	}
	return naming(path, temporary, err)
}

// naming makes an error of the temporary file speak of the path.
func naming(path, temporary string, err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok && failed.Path == temporary {
		failed.Path = path
	}
	return err
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error { _, err := w.Write(content); return err })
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
