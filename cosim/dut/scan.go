package dut

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A design's text is read on every run. It is scanned by hand, and patterns are tried only at single
// places, since a search with one costs as much as a short check does.

var (
	commentOrString = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"`)
	asideAhead      = regexp.MustCompile("^(?:`line .*|" + commentOrString.String() + ")")
)

// replaceAsides puts something else for each comment, string and marker of a place. Each can hide the start of another.
func replaceAsides(text string, replace func(aside string) string) string {
	var result strings.Builder
	for at := strings.IndexAny(text, "/\"`"); at >= 0; at = strings.IndexAny(text, "/\"`") {
		result.WriteString(text[:at])
		aside := asideAhead.FindString(text[at:])
		if aside == "" {
			result.WriteByte(text[at])
		} else {
			result.WriteString(replace(aside))
		}
		text = text[at+max(len(aside), 1):]
	}
	return result.String() + text
}

// uncommented returns a text without its comments and strings, to look for names in.
func uncommented(text string) string { return replaceAsides(text, func(string) string { return " " }) }

// words yields each name, keyword and number, with the text that follows it.
func words(text string) iter.Seq2[string, string] {
	inWord := func(r rune) bool { return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }
	return func(yield func(word, rest string) bool) {
		rest := text
		for start := strings.IndexFunc(rest, inWord); start >= 0; start = strings.IndexFunc(rest, inWord) {
			word := rest[start:]
			rest = strings.TrimLeftFunc(word, inWord)
			if !yield(strings.TrimSuffix(word, rest), rest) {
				return
			}
		}
	}
}

// definition is a module, an interface or a package.
type definition struct {
	kind, name string
	text       string // from after its name to the end of the design
}

var definedName = regexp.MustCompile(`^\s+(?:automatic\s+)?(\w+)\s*(?:[#(;]|import\b)`)

// definitions returns those of these kinds, in a text without comments.
func definitions(text string, kinds ...string) (found []definition) {
	for word, rest := range words(text) {
		if !slices.Contains(kinds, word) {
			continue
		}
		if at := definedName.FindStringSubmatchIndex(rest); at != nil {
			found = append(found, definition{word, rest[at[2]:at[3]], rest[at[3]:]})
		}
	}
	return found
}

// defined returns their names.
func defined(text string, kinds ...string) (names []string) {
	for _, d := range definitions(text, kinds...) {
		names = append(names, d.name)
	}
	return names
}

// What follows the name of a module or an interface where it is used, and that of a package.
var (
	moduleUse  = regexp.MustCompile(`^(?:\s*#|\s+\w+\s*[(\[]|(?:\.\w+)?\s+\w+\s*[,)\[])`)
	packageUse = regexp.MustCompile(`^::`)
)

// used returns the wanted names that a text without comments has in such a way, each once.
func used(text string, way *regexp.Regexp, wanted func(name string) bool) (names []string) {
	for word, rest := range words(text) {
		if wanted(word) && !slices.Contains(names, word) && way.MatchString(rest) {
			names = append(names, word)
		}
	}
	return names
}

// undefined is used for the names that the text does not define.
func undefined(text string, way *regexp.Regexp, wanted func(name string) bool) []string {
	known := defined(text, "module", "interface", "package")
	return used(text, way, func(name string) bool { return wanted(name) && !slices.Contains(known, name) })
}
