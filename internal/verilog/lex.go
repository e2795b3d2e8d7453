// Package verilog reads enough of SystemVerilog to plant faults in it: the
// expressions and statements that become logic, and where each stands in the text.
package verilog

import (
	"regexp"
	"strings"
)

type token struct {
	text       string
	start, end int // in the file
	line       int
}

// skipped matches space, comments and directives.
const skipped = `\s+|//.*|/\*(?s:.*?)(?:\*/|$)` +
	"|`" + `(?:define|include|timescale|line)\b(?:\\\r?\n|.)*` +
	"|`" + `(?:ifdef|ifndef|elsif|undef)\s+\w+` +
	"|`" + `(?:else|endif)\b`

var lexeme = regexp.MustCompile(`^(?:(` + skipped + `)` +
	`|"(?:\\(?s:.)|[^"\\\n])*"?` +
	`|\d*'[sS]?[bodhBODH][\w?]+|'[01xzXZ]` +
	"|[`$]?\\w+" +
	`|<<<|>>>|===|!==|<<=|>>=|<<|>>|\*\*|&&|\|\||\+\+|--|::|[-+]:|[-+*|&^<>=!]=|~[&|^]` +
	`|(?s:.))`)

// lex leaves out space, comments and directives. The last token is empty. A comment
// that is not closed ends with the file, and a string with its line.
func lex(text string) (tokens []token) {
	line := 1
	for at := 0; at < len(text); {
		m := lexeme.FindStringSubmatchIndex(text[at:])
		found := text[at : at+m[1]]
		if m[2] < 0 {
			tokens = append(tokens, token{found, at, at + len(found), line})
		}
		at += len(found)
		line += strings.Count(found, "\n")
	}
	return append(tokens, token{"", len(text), len(text), line})
}
