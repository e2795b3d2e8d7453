// Package cache keeps built files, each named after a digest of all that went into it.
package cache

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
)

// Root returns $HWSIM_CACHE, or hwsim's folder in the user's cache.
func Root() (string, error) {
	if folder := os.Getenv("HWSIM_CACHE"); folder != "" {
		return filepath.Abs(folder)
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder: %w; set HWSIM_CACHE", err)
	}
	return filepath.Join(folder, "hwsim"), nil
}

// Folder is the path of one part of the cache.
type Folder string

// Open returns the part of the cache that has this name.
func Open(name string) (Folder, error) {
	root, err := Root()
	return Folder(filepath.Join(root, name)), err
}

// Get returns an entry's path. If there is none yet, build makes the file or
// folder `product` in an empty work folder. Parallel runs wait for each other,
// and an entry appears whole or not at all.
func (c Folder) Get(ctx context.Context, name string, build func(work, product string) error) (path string, err error) {
	path = filepath.Join(string(c), name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(string(c), 0o777); err != nil {
		return "", fmt.Errorf("cannot use the cache; set HWSIM_CACHE: %w", err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", fmt.Errorf("cannot lock the cache: %w", err)
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	work, err := os.MkdirTemp(string(c), "work-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	product := filepath.Join(work, "product")
	if err := build(work, product); err != nil {
		return "", err
	}
	return path, os.Rename(product, path)
}

// Digest sums up the parts, and where each ends.
func Digest(parts ...string) string {
	hash := xxhash.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Files holds the content of files, by their paths below some folder.
type Files map[string][]byte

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
