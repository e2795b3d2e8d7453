// Package tomlfile reads TOML files into structs, with errors that name the line and the key.
package tomlfile

import (
	"errors"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/internal/textfile"
)

// File is a text that is sound as TOML.
type File struct {
	Name     string
	text     string
	document map[string]any
}

// Load reads a file.
func Load(path string) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is Load for text in memory. The name is for messages.
func Parse(name, text string) (*File, error) {
	f := &File{Name: name, text: text}
	err := checkLimits(text)
	if err == nil {
		_, err = toml.Decode(text, &f.document)
	}
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		line, message := syntax.Position.Line, syntax.Message
		return nil, fault.BadInput.Errorf("%s:%d: %.200s%s", name, line, message, advice(message))
	}
	if err != nil {
		return nil, fault.BadInput.Errorf("%s: %w", name, err)
	}
	return f, nil
}

const backslashes = "; write a path with / or in 'single quotes'"

// advice tells how to mend the commonest mistakes of syntax.
func advice(message string) string {
	switch {
	case strings.Contains(message, "escape") || strings.Contains(message, "hexadecimal digits after"):
		return backslashes
	case strings.Contains(message, "UTF-8"):
		return "; save the file as UTF-8"
	case strings.HasPrefix(message, "expected value but found"):
		return `; text stands in "straight quotes", and true and false are in lower case`
	}
	return ""
}

// Decode fills a struct, as Schema.Bind does.
func (f *File) Decode(into any) error {
	if bad := new(Schema).Bind(into, f); bad != nil {
		return fault.BadInput.Errorf("%s: %.200s: %w", f.Locate(bad.Path...), strings.Join(bad.Path, "."), bad.Err)
	}
	return nil
}

// Blame returns an error about a key, such as "pins.grant".
func (f *File) Blame(key, format string, args ...any) error {
	line := f.Locate(strings.SplitN(key, ".", 2)...)
	return fault.BadInput.Errorf("%s: %.200s: %w", line, key, fmt.Errorf(format, args...))
}

// Has tells whether the file gives a key.
func (f *File) Has(path ...string) bool { return holds(f.document, path) }

// Locate returns NAME:LINE for the line that gives a key, or just the name. The decoder
// keeps no positions, so this searches for the shortest start of the file that holds the key.
func (f *File) Locate(path ...string) string {
	if !f.Has(path...) {
		return f.Name
	}
	lines := strings.SplitAfter(f.text, "\n")
	return fmt.Sprint(f.Name, ":", sort.Search(len(lines), func(count int) bool {
		for _, ending := range []string{"", "]", "}", "]}", "}]", "]}]", `"""`, "'''"} { // of a value that goes on below
			var document map[string]any
			if _, err := toml.Decode(strings.Join(lines[:count], "")+ending, &document); err == nil {
				return holds(document, path)
			}
		}
		return true
	}))
}

func holds(value any, path []string) bool {
	if len(path) == 0 {
		return true
	}
	table, _ := value.(map[string]any)
	for key, member := range table {
		if suggest.Same(key, path[0]) && holds(member, path[1:]) {
			return true
		}
	}
	if strings.Trim(path[0], "0123456789") != "" {
		return false
	}
	i, err := strconv.ParseUint(path[0], 10, 16)
	tables := tablesOf(value)
	return err == nil && int(i) < len(tables) && holds(tables[i], path[1:])
}

// tablesOf returns the members of a list of tables, however it was written.
func tablesOf(value any) (tables []any) {
	switch value := value.(type) {
	case []any:
		return value
	case map[string]any:
		return []any{value}
	case []map[string]any:
		for _, table := range value {
			tables = append(tables, table)
		}
	}
	return tables
}
