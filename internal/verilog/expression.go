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
	n.fixed = !slices.ContainsFunc(operands, func(o *node) bool { return !o.fixed })
	for _, o := range operands {
		if operator != "" {
			o.role = operand
		}
	}
	return n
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
	for operator := p.peek(); p.accept(precedence[level]...); operator = p.peek() {
		n = p.join(n.first, operator, n, p.binary(level+1))
	}
	return n
}

func (p *parser) unary() *node {
	p.enter()
	defer p.leave()
	if first, operator := p.at, p.peek(); p.accept("!", "~", "-", "+", "&", "|", "^", "~&", "~|", "~^") {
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
		return p.join(first, "{", append([]*node{head}, p.list("}")...)...)
	case p.accept("("):
		operands = p.list(")")
	case p.accept("$clog2", "$bits"):
		p.skipBrackets()
	case isName(word) || word != "" && strings.Contains("0123456789'\"`$", word[:1]):
		p.next()
		if fixed = !isName(word) || p.fixed[word] || word == "int"; p.accept("(") {
			operands, fixed = p.list(")"), true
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
			index := p.expression()
			if p.peek() != ":" {
				operands = append(operands, index)
			}
			p.until("]", p.skipBrackets)
		default:
			n := p.join(first, "", operands...)
			n.fixed = n.fixed && fixed
			return n
		}
	}
}
