package regress

import (
	"os"
	"path/filepath"
	"strings"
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
	for _, pattern := range []string{"hwmodel/*.go", "hwmodel/*/*.go", "cosim/unit/*.go", "cosim/unit/*/*.go"} {
		files, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, file := range files {
			info, err := os.Stat(file)
			if err == nil && info.ModTime().After(built.ModTime()) && !strings.HasSuffix(file, "_test.go") {
				return file
			}
		}
	}
	return ""
}
