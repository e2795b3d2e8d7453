// Package cache keeps built files, each named after a digest of all that went into it.
package cache

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hwsim/internal/parallel"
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

// Get returns an entry's path. If there is none yet, or it is not as it was built, build makes
// the file or folder `product` in an empty work folder. Parallel runs wait for each other.
func (c Folder) Get(ctx context.Context, name string, build func(work, product string) error) (string, error) {
	e := entry{c, name}
	if e.sound() {
		return e.path(), nil
	}
	lock, err := e.claim(ctx)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if e.sound() {
		return e.path(), nil
	}
	c.sweep()
	if err := e.make(build); err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	return e.path(), nil
}

// Read returns the content of an entry that is one file. If there is none yet, build makes it in an empty work folder.
func (c Folder) Read(ctx context.Context, name string, build func(work string) ([]byte, error)) ([]byte, error) {
	path, err := c.Get(ctx, name, func(work, product string) error {
		content, err := build(work)
		if err != nil {
			return err
		}
		return os.WriteFile(product, content, 0o666)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Scratch returns an empty folder in the cache, for use until remove is called.
// If a kill leaves it, the next call removes it.
func Scratch(ctx context.Context) (folder string, remove func(), err error) {
	c, err := Open("scratch")
	if err != nil {
		return "", nil, err
	}
	e := entry{c, rand.Text()}
	lock, err := e.claim(ctx)
	if err != nil {
		return "", nil, err
	}
	c.sweep()
	remove = func() { _, _, _ = os.RemoveAll(e.work()), lock.Close(), os.Remove(lock.Path()) } // they only take room
	if err := os.Mkdir(e.work(), 0o777); err != nil {
		remove()
		return "", nil, c.unusable(err)
	}
	return e.work(), remove, nil
}

func acquire(ctx context.Context, lock *flock.Flock) error {
	if held, err := lock.TryLock(); held || err != nil {
		return err
	}
	return parallel.Aside(ctx, func() error {
		_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
		return err
	})
}

func (c Folder) unusable(err error) error {
	return fmt.Errorf("cannot write to the cache: %w; make room there, or name another folder in HWSIM_CACHE", err)
}

// workshop holds a work folder for each entry that is being built.
func (c Folder) workshop() string { return filepath.Join(string(c), "work") }

// sweep removes the work folders of runs that were killed.
func (c Folder) sweep() {
	left, _ := os.ReadDir(c.workshop())
	for _, work := range left {
		e := entry{c, work.Name()}
		lock := e.lock()
		if free, _ := lock.TryLock(); free {
			_, _ = os.RemoveAll(e.work()), lock.Close() // it only takes room
		}
	}
}

// entry is a file or folder. Beside it are its lock, and its seal: a digest of its name and content.
type entry struct {
	folder Folder
	name   string
}

const sealExtension = ".seal"

func (e entry) path() string { return filepath.Join(string(e.folder), e.name) }
func (e entry) work() string { return filepath.Join(e.folder.workshop(), e.name) }

// lock opens its file for writing, without which NFS grants no exclusive lock.
func (e entry) lock() *flock.Flock {
	return flock.New(e.path()+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// claim waits for the right to the entry's work folder.
func (e entry) claim(ctx context.Context) (*flock.Flock, error) {
	lock := e.lock()
	err := os.MkdirAll(e.folder.workshop(), 0o777)
	if err == nil {
		err = acquire(ctx, lock)
	}
	if err != nil {
		_ = lock.Close() // it may have come as ctx ended
		return nil, cmp.Or(context.Cause(ctx), e.folder.unusable(err))
	}
	return lock, nil
}

func (e entry) seal() (string, error) {
	content, err := digestTree(e.path())
	return Digest(e.name, content), err
}

func (e entry) sound() bool {
	kept, _ := os.ReadFile(e.path() + sealExtension)
	seal, err := e.seal()
	return err == nil && string(kept) == seal
}

func (e entry) make(build func(work, product string) error) error {
	work := e.work()
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o777)); err != nil {
		return e.folder.unusable(err)
	}
	defer func() { _ = os.RemoveAll(work) }() // the next build sweeps what is left
	product := filepath.Join(work, "product")
	failure := build(work, product)
	// yosys, for one, ends well though a full disk has cut its files short, and others blame their input.
	if err := os.WriteFile(filepath.Join(work, "room"), []byte("to spare"), 0o666); err != nil {
		return e.folder.unusable(err)
	}
	if failure != nil {
		return failure
	}
	if err := cmp.Or(os.RemoveAll(e.path()), os.Rename(product, e.path())); err != nil {
		return err
	}
	seal, err := e.seal()
	if err != nil {
		return err
	}
	return os.WriteFile(e.path()+sealExtension, []byte(seal), 0o666)
}
