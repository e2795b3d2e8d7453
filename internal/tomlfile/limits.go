package tomlfile

import (
	"fmt"
	"regexp"
	"strings"

	"hwsim/internal/textfile"
)

// The decoder's memory grows with the number of keys times their whole length, so that a
// small file could take gigabytes.
const (
	maxKeys     = 20_000
	maxKeyBytes = 200
	maxDepth    = 8
)

const part = `(?:"""(?s:\\.|[^\\])*?"{3,5}|'''(?s:.*?)'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w-]+)`

// token matches a comment, a bracket, a plain value, or a key with its equals sign.
var token = regexp.MustCompile(`#.*|[][{}]|` + part + `(?:[ \t]*\.[ \t]*` + part + `)*(?:[ \t]*=)?`)

func checkLimits(text string) error {
	if len(text) > textfile.MaxBytes {
		return fmt.Errorf("it is past the limit of %d bytes", textfile.MaxBytes)
	}
	keys, depth, inValue := 0, 0, false
	for _, word := range token.FindAllString(text, -1) {
		assigns := strings.HasSuffix(word, "=")
		switch {
		case word[0] == '#':
			continue
		case word == "[" || word == "{":
			depth++
			if depth > maxDepth {
				return fmt.Errorf("its brackets are past the limit of %d within each other", maxDepth)
			}
		case word == "]" || word == "}":
			depth--
		case inValue && !assigns:
		case len(word) > maxKeyBytes:
			return fmt.Errorf("the key %.40q is past the limit of %d bytes", word, maxKeyBytes)
		default:
			keys += 1 + strings.Count(word, ".")
			if keys > maxKeys {
				return fmt.Errorf("it is past the limit of %d keys", maxKeys)
			}
		}
		inValue = assigns || inValue && depth > 0
	}
	return nil
}
