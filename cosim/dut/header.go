package dut

import (
	"regexp"
	"slices"
	"strings"
)

// header is the start of a module or an interface, as text. It tells what must be known before Verilator can be asked.
type header struct {
	settable string            // from its name up to its ports: its imports and its parameters
	names    []string          // of the parameters that can be set, there or in its body
	defaults map[string]string // as they are written; "" for none
	types    []string          // those of them that are types
	body     string
	ports    []string // each as it is declared
}

var (
	attribute     = regexp.MustCompile(`(?s)\(\*\s*\w.*?\*\)`)
	bracketOrText = regexp.MustCompile(`[][(){},]|"(?:[^"\\\n]|\\.)*"`)
	imports       = regexp.MustCompile(`^(?:\s*import\b[^;]*;)*\s*`)
	innermost     = regexp.MustCompile(`\[[^][]*\]`)
	declared      = regexp.MustCompile(`(?s)^\s*(parameter\b|localparam\b)?(.*?)(\w+)\s*(?:=|$)`)
)

// header returns that of a module or an interface. It is empty if there is none.
func (c *code) header(name string) *header {
	text := replaceAsides(c.text, func(aside string) string {
		if aside[0] == '"' {
			return aside
		}
		return " "
	})
	for _, d := range definitions(text, "module", "interface") {
		if d.name == name {
			own, _, _ := strings.Cut(d.text, "end"+d.kind)
			return parseHeader(attribute.ReplaceAllString(own, " "))
		}
	}
	return &header{}
}

// parseHeader reads what follows the name of a module.
func parseHeader(text string) *header {
	h := &header{defaults: map[string]string{}}
	rest := imports.ReplaceAllString(text, "")
	list, hasList := strings.CutPrefix(rest, "#")
	if hasList {
		var parameters []string
		parameters, rest = cutList(list)
		h.declare(parameters)
	}
	h.settable = strings.TrimSuffix(text, rest)
	h.ports, h.body = cutList(rest)
	body := replaceAsides(h.body, func(string) string { return `""` })
	for word, rest := range words(body) {
		if word == "parameter" {
			statement, _, _ := strings.Cut(rest, ";")
			parameters, _ := cutList("(parameter" + statement + ")")
			h.declare(parameters)
		}
	}
	return h
}

// declare notes parameters. One that stands by its bare name is like the one before it.
func (h *header) declare(parameters []string) {
	var local, isType bool
	for _, parameter := range parameters {
		bare := parameter // with spaces for its dimensions
		for innermost.MatchString(bare) {
			bare = innermost.ReplaceAllStringFunc(bare, func(found string) string { return strings.Repeat(" ", len(found)) })
		}
		m := declared.FindStringSubmatch(bare)
		if m == nil {
			continue
		}
		keyword, kind, name := m[1], strings.Fields(m[2]), m[3]
		if keyword != "" {
			local = keyword == "localparam"
		}
		if keyword != "" || len(kind) > 0 {
			isType = slices.Equal(kind, []string{"type"})
		}
		if !local {
			h.names = append(h.names, name)
			h.defaults[name] = strings.TrimSpace(parameter[len(m[0]):])
		}
		if !local && isType {
			h.types = append(h.types, name)
		}
	}
}

// cutList returns the items of the list in brackets that a text begins with, and what follows it.
func cutList(text string) (items []string, rest string) {
	if !strings.HasPrefix(strings.TrimSpace(text), "(") {
		return nil, text
	}
	depth, start := 0, strings.Index(text, "(")+1
	for _, at := range bracketOrText.FindAllStringIndex(text, -1) {
		switch text[at[0]] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth == 0 || depth == 1 && text[at[0]] == ',' {
			items = append(items, strings.TrimSpace(text[start:at[0]]))
			start = at[1]
		}
		if depth == 0 {
			break
		}
	}
	return items, text[start:]
}
