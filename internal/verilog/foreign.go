package verilog

import (
	"regexp"
	"slices"
)

// A user's design may hold any SystemVerilog. This file has what the parser does for such foreign code alone.

// tolerating parses something. If that fails in foreign code, it keeps none of it, and skips it instead.
func (p *parser) tolerating(parse, skip func()) {
	at, logic, unread, sound := p.at, len(p.logic), len(p.unread), p.err == nil
	parse()
	if p.err == nil || !sound || !p.isForeign() {
		return
	}
	p.at, p.logic, p.err = at, p.logic[:logic], nil
	p.unread = append(p.unread[:unread], p.tokens[at].line)
	skip()
}

// skipUpTo stops before the first of these tokens that is outside brackets.
func (p *parser) skipUpTo(texts ...string) {
	for p.err == nil && !slices.Contains(texts, p.peek()) {
		p.skipBrackets()
	}
}

// nets keeps the values that a declaration of wires gives, after its first word.
func (p *parser) nets() {
	for p.isForeign() && p.err == nil {
		p.skipUpTo("=", ";", ")")
		if !p.accept("=") {
			return
		}
		p.keep(value)
	}
}

// isForeignDeclaration tells whether a statement begins with a type of the user's own, and a name.
func (p *parser) isForeignDeclaration() bool {
	return p.isForeign() && isName(p.peek()) && isName(p.tokens[p.at+1].text)
}

var clockName = regexp.MustCompile(`(?i)cl(oc)?k`)

// isForeignWiring tells whether a port is given a bare name or a clock, which may be of any type.
func (p *parser) isForeignWiring() bool {
	if !p.isForeign() || p.peek() == "" {
		return false
	}
	return isName(p.peek()) && p.tokens[p.at+1].text == ")" || clockName.MatchString(p.peek())
}

// spareCopies takes the mutants from the parts of a foreign concatenation that may be no copies of something.
func (p *parser) spareCopies(parts []*node) []*node {
	for _, n := range parts {
		n.spared = p.isForeign() && p.tokens[n.first].text == "{"
	}
	return parts
}

// spareSteering takes the mutants from conditions that parameters may decide. A fault there would bring
// in code that the user's parameters leave out. It tells whether parameters may decide this node.
func spareSteering(n *node, isTest bool) (steered bool) {
	logical := n.operator == "&&" || n.operator == "||"
	passesOn := logical || n.operator == "!" || n.operator == "" && n.role != update && n.role != body
	isTest = isTest || n.role == condition
	for _, o := range n.operands {
		isOperandSteered := spareSteering(o, logical || isTest && (passesOn || n.fixed))
		steered = steered || isOperandSteered && passesOn && o.role != index
	}
	decided := isTest && (n.fixed || steered) || logical && steered
	n.spared = n.spared || decided
	if logical && steered {
		for _, o := range n.operands {
			o.role = condition // so that the other terms are still inverted
		}
	}
	return decided
}
