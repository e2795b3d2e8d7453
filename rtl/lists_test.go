package rtl_test

import (
	"flag"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hwsim/rtl"
)

var update = flag.Bool("update", false, "write the file lists anew")

// lines returns one for each file that matches some patterns, with its name in place of the star.
func lines(line string, patterns ...string) (text string) {
	var files []string
	for _, pattern := range patterns {
		matches, _ := fs.Glob(rtl.Files, pattern)
		files = append(files, matches...)
	}
	slices.Sort(files)
	for _, file := range files {
		text += strings.Replace(line, "*", file, 1) + "\n"
	}
	return text
}

func TestListsNameEveryFile(t *testing.T) {
	fileLines := regexp.MustCompile(`(?m)(^.*\.svh?\b.*\n)+`)
	const header, module = "      - *: {is_include_file: true}", "      - *" // lines of the core
	for list, files := range map[string]string{
		"hwsim.flist": lines("*", "*.sv", "axis/*.sv"),
		"hwsim.core":  lines(header, "*.svh") + lines(module, "*.sv") + lines(module, "axis/*.sv"),
	} {
		text, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		if fileLines.FindString(string(text)) == files {
			continue
		}
		if !*update {
			t.Errorf("%s does not name the files of the RTL; run `make vectors`", list)
			continue
		}
		if err := os.WriteFile(list, fileLines.ReplaceAllLiteral(text, []byte(files)), 0o666); err != nil {
			t.Error(err)
		}
	}
}
