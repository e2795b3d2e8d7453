package verilog

import (
	"slices"
	"strings"
)

// precedence lists the binary operators, the loosest first.
var precedence = [][]string{
	{"||"}, {"&&"}, {"|"}, {"^", "~^"}, {"&"}, {"==", "!=", "===", "!=="}, {"<", "<=", ">", ">="},
	{"<<", ">>", "<<<", ">>>"}, {"+", "-"}, {"*", "/", "%"}, {"**"},
}

// join returns the node from a token up to here.
func (p *parser) join(first int, operator string, operands ...*node) *node {
	n := &node{first: first, end: p.at, operator: operator, operands: operands}
	n.fixed = allFixed(operands)
	for _, o := range operands {
		if operator != "" {
			o.role = operand
		}
	}
	return n
}

func allFixed(nodes []*node) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool { return !n.fixed })
}

func (p *parser) expression() *node {
	p.enter()
	defer p.leave()
	test := p.binary(0)
	if !p.accept("?") {
		return test
	}
	yes := p.expression()
	p.expect(":")
	n := p.join(test.first, "?", test, yes, p.expression())
	test.role = condition
	return n
}

func (p *parser) binary(level int) *node {
	if level == len(precedence) {
		return p.unary()
	}
	n := p.binary(level + 1)
	if p.accept("inside") {
		p.skipBrackets()
		n = p.join(n.first, "inside", n)
	}
	for operator := p.peek(); p.accept(precedence[level]...); operator = p.peek() {
		n = p.join(n.first, operator, n, p.binary(level+1))
	}
	return n
}

func (p *parser) unary() *node {
	p.enter()
	defer p.leave()
	first, operator := p.at, p.peek()
	if p.accept("!", "~", "-", "+", "&", "|", "^", "~&", "~|", "~^") {
		return p.join(first, operator, p.unary())
	}
	return p.primary()
}

// list returns the expressions up to a closing bracket.
func (p *parser) list(closing string) (items []*node) {
	p.until(closing, func() {
		items = append(items, p.expression())
		p.accept(",")
	})
	return items
}

func (p *parser) primary() *node {
	first, word := p.at, p.peek()
	var operands []*node
	fixed := true
	switch {
	case p.accept("{"):
		head := p.expression()
		if p.peek() == "{" { // head counts copies
			return p.join(first, "", p.list("}")...)
		}
		p.accept(",")
		return p.join(first, "{", p.spareCopies(append([]*node{head}, p.list("}")...))...)
	case p.accept("("):
		operands = p.list(")")
	case p.accept("$clog2", "$bits"):
		p.skipBrackets()
	case isName(word) || word != "" && strings.Contains("0123456789'\"`$", word[:1]):
		p.next()
		for p.accept("::") { // what went before was a package
			word = p.next()
		}
		fixed = !isName(word) || p.fixed[word] || word == "int"
		if p.accept("(") {
			operands, fixed = p.list(")"), true
		}
		if strings.HasPrefix(word, "`") && allFixed(operands) { // the macro may need constants
			operands = nil
		}
	default:
		p.fail("an expression")
	}
	for {
		switch {
		case p.accept("'"): // what came before was a size
			p.expect("(")
			operands, fixed = p.list(")"), true
		case p.accept("."):
			p.next()
		case p.accept("["):
			operands = append(operands, p.selection()...)
		default:
			n := p.join(first, "", operands...)
			n.fixed = n.fixed && fixed
			return n
		}
	}
}

// selection parses up to a closing square bracket, and returns the index if a signal may take its place.
func (p *parser) selection() []*node {
	n := p.expression()
	n.role = index
	isRange := p.peek() == ":"
	isMacro := n.end == n.first+1 && strings.HasPrefix(p.tokens[n.first].text, "`") // it may stand for a range
	p.until("]", p.skipBrackets)
	namesBlock := n.fixed && p.peek() == "."
	if isRange || isMacro || namesBlock {
		return nil
	}
	return []*node{n}
}
