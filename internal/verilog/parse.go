package verilog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// node is an expression, a statement that loads a register, or the body of a loop.
type node struct {
	first, end int // tokens
	operator   string
	operands   []*node
	fixed      bool // it is known without running the design
	spared     bool // it gets no mutants, though its operands may
	role       role
	loop       *loop // that it is the body of
	mutants    []*Mutant
}

// role is what a node is to its parent.
type role int

const (
	part      role = iota // an argument, or what is in brackets
	index                 // of a bit, a word, or the start of a slice
	target                // what a procedure assigns to
	operand               // of an operator or a concatenation
	condition             // of if or ?:
	value                 // that is assigned, or drives a port
	setting               // the value of a local parameter
	update                // a whole nonblocking assignment
	body                  // of a loop in a procedure
)

type parser struct {
	*file
	names
	at    int
	depth int // of the brackets, statements and expressions that are open
	err   error

	assignments int   // that it has met in procedures
	unread      []int // the lines at which it has passed over foreign code
}

// A mutant spells out the expression that it changes, so a long one takes memory by its square.
const maxDepth, maxExpression = 500, 2000

// enter counts a level of nesting, which leave ends.
func (p *parser) enter() {
	p.depth++
	if p.depth > maxDepth {
		p.fail(fmt.Sprint("at most ", maxDepth, " levels of nesting"))
	}
}

func (p *parser) leave() { p.depth-- }

// parse finds a file's logic, and returns the lines of a foreign one that it could not read.
func parse(f *file, all names) (unread []int, err error) {
	p := &parser{file: f, names: names{maps.Clone(all.fixed), all.outputs}}
	for p.peek() != "" {
		p.tolerating(p.item, func() { p.next() })
	}
	return p.unread, p.err
}

// item parses one of a module's, or skips a token that begins none which it knows.
func (p *parser) item() {
	switch p.next() {
	case "assign":
		for more := true; more; more = p.accept(",") {
			p.primary() // its indices must be constants
			p.assigned()
		}
	case "wire":
		p.nets()
	case "always", "always_ff", "always_comb", "always_latch":
		if p.accept("@") && !p.accept("*") {
			p.skipBrackets()
		}
		p.statement()
	case "initial", "final":
		p.without(p.statement)
	case "function":
		p.function()
	case "for":
		p.generateLoop()
	case "if":
		p.generateCondition()
	case "localparam":
		p.localParameters()
	case "genvar":
		p.fixed[p.next()] = true
	case "#":
		p.skipBrackets()
	case ".":
		p.connection()
	case "begin":
		p.skipLabel()
		onlyRefuses := p.peek() == "initial" || p.peek() == "$error" // a parameter
		if !onlyRefuses {
			p.blocks = append(p.blocks, p.tokens[p.at-1])
		}
	}
}

func (p *parser) peek() string { return p.tokens[p.at].text }

func (p *parser) next() string {
	text := p.peek()
	if text == "" {
		p.fail("more")
	} else {
		p.at++
	}
	return text
}

func (p *parser) accept(texts ...string) bool {
	if !slices.Contains(texts, p.peek()) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail("`" + text + "`")
	}
}

// fail notes the first error, and moves to the end so that every loop stops.
func (p *parser) fail(wanted string) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: found %.40q where hwsim's reader of Verilog wants %s",
			p.name, p.tokens[p.at].line, p.peek(), wanted)
	}
	p.at = len(p.tokens) - 1
}

// until calls each up to a token, and takes that.
func (p *parser) until(text string, each func()) {
	for p.err == nil && !p.accept(text) {
		each()
	}
}

func (p *parser) skipTo(text string) { p.until(text, func() { p.next() }) }

// skipLabel skips the name of a block, if it has one.
func (p *parser) skipLabel() {
	if p.accept(":") {
		p.next()
	}
}

var closingBracket = map[string]string{"(": ")", "[": "]", "{": "}"}

// skipBrackets skips a token, or all up to the bracket that closes it.
func (p *parser) skipBrackets() {
	p.enter()
	defer p.leave()
	closing, opens := closingBracket[p.next()]
	if opens {
		p.until(closing, p.skipBrackets)
	}
}

// without parses something, and keeps none of its logic.
func (p *parser) without(parse func()) {
	before := len(p.logic)
	parse()
	p.logic = p.logic[:before]
}

// keep parses an expression that is logic.
func (p *parser) keep(role role) {
	p.tolerating(func() { p.whole(role) }, func() { p.skipUpTo(expressionEnds...) })
}

var expressionEnds = []string{";", ",", ")"}

func (p *parser) whole(role role) {
	n := p.expression()
	if !slices.Contains(expressionEnds, p.peek()) {
		p.fail("the end of an expression")
	}
	if n.end-n.first > maxExpression {
		p.fail(fmt.Sprint("an expression of at most ", maxExpression, " tokens"))
	}
	n.role = role
	p.logic = append(p.logic, n)
}

// loopHeader takes the loop's variable for fixed, since synthesis unrolls it.
func (p *parser) loopHeader() {
	first := p.at
	p.skipBrackets()
	i := slices.IndexFunc(p.tokens[first:p.at], func(t token) bool { return t.text == "=" })
	if i > 0 {
		p.fixed[p.tokens[first+i-1].text] = true
	}
}

func (p *parser) function() {
	name, first := "", p.tokens[p.at].line
	for p.err == nil && p.peek() != "(" && p.peek() != ";" {
		name = p.peek()
		p.skipBrackets()
	}
	p.skipTo(";")
	if p.fixed[name] {
		p.functionBody()
		p.skipTo("endfunction")
		p.elaborating = append(p.elaborating, [2]int{first, p.tokens[max(p.at-1, 0)].line})
	} else {
		p.until("endfunction", p.statement)
		p.functions = append(p.functions, [2]int{first, p.tokens[max(p.at-1, 0)].line})
	}
}

func (p *parser) connection() {
	port := p.next()
	if p.outputs[port] || strings.HasPrefix(port, "clk") {
		return
	}
	if p.accept("(") && !p.accept(")") && !p.isForeignWiring() {
		p.keep(value)
		p.expect(")")
	}
}

// inertWords begin the statements that hold no logic to mutate.
var inertWords = []string{
	"logic", "reg", "bit", "int", "integer", "automatic", "localparam", "input", "output", "break", "continue",
}

func (p *parser) statement() {
	p.enter()
	defer p.leave()
	switch {
	case p.accept(";"):
	case p.accept("begin"):
		p.skipLabel()
		p.until("end", p.statement)
		p.skipLabel()
	case p.accept("unique", "priority"):
		p.statement()
	case p.accept("if"):
		p.conditional()
	case p.peek() == "(": // an attribute
		p.skipBrackets()
		p.statement()
	case isName(p.peek()) && p.tokens[p.at+1].text == ":": // a label
		p.at += 2
		p.statement()
	case p.accept("case", "casez", "casex"):
		p.skipBrackets()
		p.until("endcase", func() {
			if p.accept("default") {
				p.accept(":")
			} else {
				p.until(":", p.skipBrackets)
			}
			p.statement()
		})
	case p.accept("for"):
		p.forLoop()
	case p.accept("while", "repeat"):
		p.loopHeader()
		p.statement()
	case p.accept("assert", "assume", "cover"):
		p.accept("property", "final")
		p.skipBrackets()
		if p.accept("else") {
			p.without(p.statement)
		}
	case p.accept("return"):
		p.assignments++
		p.keep(value)
		p.expect(";")
	case strings.HasPrefix(p.peek(), "$") || p.accept(inertWords...):
		p.skipTo(";")
	case p.isForeignDeclaration():
		p.skipTo(";")
	default:
		p.assignments++
		p.tolerating(p.assignment, func() { p.skipTo(";") })
	}
}

// conditional parses an if statement, after its first word.
func (p *parser) conditional() {
	logic, assignments := len(p.logic), p.assignments
	p.expect("(")
	p.keep(condition)
	p.expect(")")
	p.statement()
	if p.accept("else") {
		p.statement()
	}
	onlyReports := p.assignments == assignments
	if onlyReports && p.isForeign() {
		p.logic = p.logic[:logic]
	}
}

// assignment parses one in a procedure.
func (p *parser) assignment() {
	first, before := p.at, len(p.logic)
	left := p.primary()
	left.role = target
	p.logic = append(p.logic, left)
	nonblocking := p.peek() == "<="
	p.assigned()
	p.expect(";")
	if nonblocking {
		p.gather(before, &node{first: first, end: p.at, role: update})
	}
}

// assigned parses what follows the target of an assignment.
func (p *parser) assigned() {
	if p.accept("=", "<=", "+=", "-=", "*=", "&=", "|=", "^=", "<<=", ">>=") {
		p.keep(value)
	} else if !p.accept("++", "--") {
		p.fail("an assignment")
	}
}

// gather puts the logic that was found last, from this index on, below a statement.
func (p *parser) gather(from int, statement *node) {
	statement.operands = slices.Clone(p.logic[from:])
	p.logic = append(p.logic[:from], statement)
}
