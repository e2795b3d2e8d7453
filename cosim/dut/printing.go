package dut

import (
	"regexp"
	"strings"
)

var printingOrBracket = regexp.MustCompile(
	`\$(?:(?:display|write|strobe|monitor)[bho]?|info|warning)\s*\(|[()]|` + commentOrString.String())

// withoutPrinting leaves empty statements in place of calls such as $display, on the same lines.
// They make no gates, and yosys stops at the formats that it lacks.
func withoutPrinting(text string) string {
	var kept strings.Builder
	done, depth := 0, 0 // the text before done is dealt with; depth counts a call's open brackets
	for _, at := range printingOrBracket.FindAllStringIndex(text, -1) {
		switch token := text[at[0]:at[1]]; {
		case depth == 0 && token[0] == '$':
			kept.WriteString(text[done:at[0]])
			done, depth = at[0], 1
		case depth > 0 && token == "(":
			depth++
		case depth > 1 && token == ")":
			depth--
		case depth == 1 && token == ")":
			kept.WriteString(strings.Repeat("\n", strings.Count(text[done:at[1]], "\n")))
			done, depth = at[1], 0
		}
	}
	return kept.String() + text[done:]
}
