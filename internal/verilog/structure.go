package verilog

import "strings"

// elaborate looks ahead, and keeps what a parser finds there as structure. It keeps
// nothing of what that cannot read, since the logic can be mutated without it.
func (p *parser) elaborate(parse func(*parser)) {
	file := *p.file
	file.logic = nil
	ahead := &parser{file: &file, names: p.names, at: p.at}
	parse(ahead)
	if ahead.err == nil {
		p.structure = append(p.structure, ahead.logic...)
	}
}

// generateCondition notes that of a generate block, after the word if.
func (p *parser) generateCondition() {
	p.elaborate(func(p *parser) {
		p.expect("(")
		p.keep(condition)
		p.expect(")")
	})
}

// generateLoop parses the header of one, after its first word.
func (p *parser) generateLoop() {
	if l := p.countingLoop(); l != nil {
		p.structure = append(p.structure, &node{role: body, loop: l})
	}
}

// localParameters notes the values that a declaration gives, after its first word. It
// leaves out widths, which it knows by their names: one that is too large does no harm.
func (p *parser) localParameters() {
	p.elaborate(func(p *parser) {
		for more := true; more; more = p.accept(",") {
			name := ""
			p.until("=", func() {
				name = p.peek()
				p.skipBrackets()
			})
			if strings.HasSuffix(name, "Bits") || strings.HasSuffix(name, "Width") {
				p.expression()
			} else {
				p.keep(setting)
			}
		}
		p.expect(";")
	})
}

// functionBody notes that of a function which computes parameters.
func (p *parser) functionBody() {
	p.elaborate(func(p *parser) { p.until("endfunction", p.statement) })
}
