package regress

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// EditedTwin names a file of the checkout's model that is newer than this program, or returns "".
// The RTL is read on every run, but the model is compiled in.
func EditedTwin() string {
	root, inCheckout := checkout()
	program, _ := os.Executable()
	built, err := os.Stat(program)
	if !inCheckout || err != nil {
		return ""
	}
	for _, folder := range []string{"hwmodel", "cosim/unit"} {
		if file := sourceNewerThan(built.ModTime(), filepath.Join(root, folder)); file != "" {
			return file
		}
	}
	return ""
}

// sourceNewerThan returns a Go file, other than a test, in or below a folder.
func sourceNewerThan(built time.Time, folder string) (found string) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is passed over
		if filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(built) {
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found
}
