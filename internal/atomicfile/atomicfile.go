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
func Write(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return inPlace(path, write) // a device or pipe must not be replaced
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".hwsim-"+rand.Text())
	file, name, err := create(temporary)
	if err != nil {
		return err
	}
	err = write(file)
	if err == nil {
		err = errors.Join(file.Sync(), name())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have had a name
	}
	return err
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
