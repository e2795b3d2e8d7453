package dut

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/textfile"
)

var listToken = regexp.MustCompile(`(?s:/\*\s.*?\*/)|(?://|#)[^\r\n]*|(?:"[^"\r\n]*"|\S)+`)

// addList reads a file list as simulators take it. Its paths may be relative to
// itself, or to whatever led to it.
func (l *sourceList) addList(path string, from []string) error {
	const maxDepth = 16
	if ended, opened := l.lists[path]; ended {
		return nil
	} else if opened {
		return errors.New("file lists include each other")
	} else if from = append([]string{filepath.Dir(path)}, from...); len(from) > maxDepth {
		return fmt.Errorf("file lists are past the limit of %d within each other", maxDepth-1)
	}
	l.lists[path] = false
	text, err := textfile.Read(path)
	if err = cmp.Or(err, l.checkSize()); err != nil {
		return err
	}
	var option string // that awaits its path
	for _, at := range listToken.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		if strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*") || word[0] == '#' {
			continue
		}
		if option, err = l.addWord(option, word, from); err != nil {
			return fmt.Errorf("%s:%d: %w", path, 1+strings.Count(text[:at[0]], "\n"), err)
		}
	}
	if l.lists[path] = true; option != "" {
		return fmt.Errorf("%s ends before the path of its last %s", path, option)
	}
	return nil
}

// addWord takes the next word of a file list, and returns it if it is an option that awaits a path.
func (l *sourceList) addWord(option, word string, from []string) (awaiting string, err error) {
	path, parts := strings.ReplaceAll(word, `"`, ""), strings.Split(strings.TrimRight(word, "+")+"+", "+")
	switch {
	case option == "-y" || option == "-I" || option == "-incdir":
		err = l.addFolder(path, from...)
	case option == "-f" || option == "-F":
		var found []string
		if found, err = find(path, from); err == nil {
			err = l.addList(found[0], from)
		}
	case slices.Contains([]string{"-y", "-I", "-incdir", "-f", "-F"}, word):
		return word, nil
	case strings.HasPrefix(word, "+incdir+"):
		for i := 2; i < len(parts)-1 && err == nil; i++ {
			err = l.addFolder(strings.Trim(parts[i], `"`), from...)
		}
	case strings.HasPrefix(word, "+define+"):
		l.defines = append(l.defines, parts[2:len(parts)-1]...)
	case strings.HasPrefix(word, "-I"):
		err = l.addFolder(path[2:], from...)
	case strings.HasPrefix(word, "-D"):
		l.defines = append(l.defines, word[2:])
	case word == "-v" || word == "-sv" || word == "-sverilog" || strings.HasPrefix(word, "+libext+") || strings.HasPrefix(word, "-W"):
	case word[0] == '-' || word[0] == '+':
		err = fmt.Errorf("hwsim does not know the option %.80s", word)
	default:
		err = l.addFile(path, from...)
	}
	return "", err
}
