package cache

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Files holds the content of files, by their paths below some folder.
type Files map[string][]byte

// ReadFiles returns the files in and below a folder that are wanted.
func ReadFiles(folder fs.FS, wanted func(name string) bool) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && wanted(name) {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

// Digest sums up the names and the contents.
func (f Files) Digest() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, name, string(f[name]))
	}
	return Digest(parts...)
}

// Write puts the files below a folder.
func (f Files) Write(folder string) error {
	for name, content := range f {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
