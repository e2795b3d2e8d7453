package verilog

import (
	"fmt"
	"regexp"
)

// loop is the header of a for loop that counts up or down by one.
type loop struct {
	header   *node
	start    string // such as "int i = 0"
	variable string
	first    string
	relation string // of the variable to the bound
	bound    string
	step     string // ++ or --
}

var countingHeader = regexp.MustCompile(`^for ?\(` +
	`((?:\w+ )*(\w+) ?= ?([^;,]+)); ?` + // int i = 0;
	`(\w+) ?([<>]=?) ?([^;&|?<>=]+); ?` + // i < Ports;
	`(\w+)(\+\+|--)\)$`) // i++

// forLoop parses one in a procedure, after its first word.
func (p *parser) forLoop() {
	l := p.countingLoop()
	first, before := p.at, len(p.logic)
	p.statement()
	if l != nil && p.err == nil {
		p.gather(before, &node{first: first, end: p.at, role: body, loop: l})
	}
}

// countingLoop parses a header after its first word. It returns nil for a loop of another form.
func (p *parser) countingLoop() *loop {
	header := &node{first: p.at - 1}
	p.loopHeader()
	header.end = p.at
	m := countingHeader.FindStringSubmatch(p.plain(header))
	if m == nil || m[4] != m[2] || m[7] != m[2] {
		return nil
	}
	return &loop{header: header, start: m[1], variable: m[2], first: m[3], relation: m[5], bound: m[6], step: m[8]}
}

// variants returns the loop without its first pass, and without its last. Tools unroll
// only loops of fixed bounds, so each is planted as a condition on the body.
func (l *loop) variants() []variant {
	forward, back := "+", "-"
	if l.step == "--" {
		forward, back = back, forward
	}
	header := func(start, bound string) string {
		return fmt.Sprintf("for (%s; %s %s %s; %[2]s%[5]s)", start, l.variable, l.relation, bound, l.step)
	}
	return []variant{
		{
			text:  header(fmt.Sprintf("%s %s 1", l.start, forward), l.bound),
			guard: fmt.Sprintf("%s != (%s)", l.variable, l.first),
		},
		{
			text:  header(l.start, fmt.Sprintf("%s %s 1", l.bound, back)),
			guard: fmt.Sprintf("%s %s 1 %s (%s)", l.variable, forward, l.relation, l.bound),
		},
	}
}
