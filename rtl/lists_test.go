package rtl_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"hwsim/rtl"
)

func TestListsNameEveryFile(t *testing.T) {
	for list, patterns := range map[string][]string{"hwsim.flist": {"*.sv", "axis/*.sv"}, "hwsim.core": {"*.sv", "*.svh", "axis/*.sv"}} {
		text, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		var files []string
		for _, pattern := range patterns {
			more, _ := fs.Glob(rtl.Files, pattern)
			files = append(files, more...)
		}
		listed := regexp.MustCompile(`[\w/]+\.svh?\b`).FindAllString(string(text), -1)
		slices.Sort(files)
		if slices.Sort(listed); !slices.Equal(listed, files) {
			t.Errorf("%s names %v, want %v", list, listed, files)
		}
	}
}
