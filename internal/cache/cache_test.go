package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"hwsim/internal/must"
	"hwsim/internal/parallel"
)

func TestADamagedEntryIsBuiltAgain(t *testing.T) {
	swap := func(suffix string) func(string) error {
		return func(path string) error {
			return os.Rename(filepath.Join(filepath.Dir(path), "other"+suffix), path+suffix)
		}
	}
	for damage, do := range map[string]func(path string) error{
		"cut short":             func(path string) error { return os.Truncate(path, 2) },
		"removed":               os.Remove,
		"not runnable":          func(path string) error { return os.Chmod(path, 0o600) },
		"swapped":               swap(""),
		"swapped with its seal": func(path string) error { return errors.Join(swap("")(path), swap(sealExtension)(path)) },
		"without a seal":        func(path string) error { return os.Remove(path + sealExtension) },
	} {
		c, builds := Folder(t.TempDir()), 0
		get := func(name string) string {
			return must.Get(c.Get(t.Context(), name, func(_, product string) error {
				builds++
				return os.WriteFile(product, []byte(name), 0o777)
			}))
		}
		linked := func() string {
			return must.Get(c.Get(t.Context(), "link", func(_, product string) error {
				return os.Symlink(filepath.Base(get("program")), product)
			}))
		}
		get("other")
		linked()
		must.Succeed(do(get("program")))
		if text := must.Get(os.ReadFile(linked())); string(text) != "program" || get("program") == "" || builds != 3 {
			t.Errorf("%s: it holds %q after %d builds", damage, text, builds)
		}
	}
}

func TestAFolderIsSealedWhole(t *testing.T) {
	c, files := Folder(t.TempDir()), Files{"a": []byte("1"), "b/c": []byte("2")}
	get := func() string {
		return must.Get(c.Get(t.Context(), "folder", func(_, product string) error { return files.Write(product) }))
	}
	must.Succeed(Files{"b/c": []byte("3"), "d": nil}.Write(get()))
	if got := must.Get(ReadFiles(os.DirFS(get()), func(string) bool { return true })); got.Digest() != files.Digest() {
		t.Errorf("it holds %q", got)
	}
}

func TestFailedAndKilledBuildsLeaveNothing(t *testing.T) {
	c, planted := Folder(t.TempDir()), errors.New("planted")
	must.Succeed(Files{"killed/all.o": nil}.Write(c.workshop()))
	_, err := c.Get(t.Context(), "entry", func(_, product string) error {
		return errors.Join(os.WriteFile(product, nil, 0o666), planted)
	})
	_, absent := os.Stat(filepath.Join(string(c), "entry"))
	if left := must.Get(os.ReadDir(c.workshop())); !errors.Is(err, planted) || absent == nil || len(left) > 0 {
		t.Errorf("got %v and %v, with %v left", err, absent, left)
	}
}

func TestScratchFoldersOfKilledRunsAreRemoved(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HWSIM_CACHE", root)
	workshop := Folder(filepath.Join(root, "scratch")).workshop()
	must.Succeed(Files{"killed/counts": nil}.Write(workshop))
	inUse, remove, err := Scratch(t.Context())
	must.Succeed(err)
	defer remove()
	_, removeOther, err := Scratch(t.Context())
	must.Succeed(err)
	removeOther()
	if left := must.Get(os.ReadDir(workshop)); len(left) != 1 || left[0].Name() != filepath.Base(inUse) {
		t.Errorf("%v are left, want only %s", left, inUse)
	}
}

// On two cores the first item builds until the last has run, which it can only if those between stand aside.
func TestRunsShareABuildAndUseTheWait(t *testing.T) {
	c, building, last := Folder(t.TempDir()), make(chan bool), make(chan bool)
	var builds atomic.Int32
	got := must.Get(parallel.Map(t.Context(), 2, []int{0, 1, 2, 3}, func(ctx context.Context, item int) (string, error) {
		if item == 3 {
			close(last)
		} else if item > 0 {
			<-building
		}
		content, err := c.Read(ctx, "shared", func(string) ([]byte, error) {
			builds.Add(1)
			close(building)
			<-last
			return []byte("built"), nil
		})
		return string(content), err
	}))
	if builds.Load() != 1 || !slices.Equal(got, slices.Repeat([]string{"built"}, 4)) {
		t.Errorf("%d builds give %q", builds.Load(), got)
	}
}
