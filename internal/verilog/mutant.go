package verilog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Mutant is one fault: a piece of the text, and what takes its place.
type Mutant struct {
	ID string `json:"id"` // lasts as long as the text of its line does
	Place
	From string `json:"from"`
	To   string `json:"to"` // a lone semicolon leaves out a statement

	Structural bool `json:"structural,omitempty"` // it is one of Design.Structural

	node  *node  // that it replaces
	guard string // if the fault is in a statement: when that still runs
}

func (m *Mutant) String() string { return fmt.Sprintf("%s: %s  ->  %s", m.Place, m.From, m.To) }

// plain returns a node's text on one line.
func (f *file) plain(n *node) string {
	var text strings.Builder
	for i := n.first; i < n.end; i++ {
		if i > n.first && f.tokens[i].start > f.tokens[i-1].end {
			text.WriteByte(' ')
		}
		text.WriteString(f.tokens[i].text)
	}
	return text.String()
}

// enclosed returns a node's text, fit to be an operand.
func (f *file) enclosed(n *node) string {
	if n.operator == "" || n.operator == "{" {
		return f.plain(n)
	}
	return "(" + f.plain(n) + ")"
}

// mutants returns those of some of the file's nodes.
func (f *file) mutants(nodes []*node, structural bool) (all []*Mutant) {
	lines, seen := strings.Split(f.text, "\n"), map[string]int{}
	var visit func(n, parent *node, inner bool)
	visit = func(n, parent *node, inner bool) {
		shown := n
		if n.loop != nil {
			shown = n.loop.header
		}
		inner = inner || n.role == target || n.role == index && n.fixed
		for _, v := range f.variants(n, parent) {
			line := f.tokens[shown.first].line
			m := &Mutant{
				Place: f.place(line), From: f.plain(shown), To: v.text,
				Structural: structural, guard: v.guard, node: shown,
			}
			key := fmt.Sprint(m.File, strings.Fields(lines[line-1]), m.From, m.To)
			if inner { // in a target or a fixed expression; these are numbered apart from their like on the line
				key += "inner"
			}
			if structural {
				key += "structural"
			}
			seen[key]++
			m.ID = fmt.Sprintf("%010x", xxhash.Sum64String(fmt.Sprint(key, seen[key]))>>24)
			n.mutants = append(n.mutants, m)
			all = append(all, m)
		}
		for _, o := range n.operands {
			visit(o, n, inner || n.fixed)
		}
	}
	for _, n := range nodes {
		visit(n, &node{}, false)
	}
	slices.SortStableFunc(all, func(a, b *Mutant) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return all
}

// WithMutants returns the files with many mutants in them, and every line where it
// was. Each mutant acts while the one-bit expression that the map gives it is high.
func (d *Design) WithMutants(switches map[*Mutant]string) map[string][]byte {
	planted := map[string][]byte{}
	for name, f := range d.files {
		planted[name] = []byte(f.splice(0, len(f.text), f.logic, switches))
	}
	return planted
}

// WithMutant returns the one file that a mutant changes, with the fault written into it.
func (d *Design) WithMutant(m *Mutant) map[string][]byte {
	f, to := d.files[m.File], m.To
	if m.guard == "" {
		to = "(" + to + ")"
	}
	start, end := f.tokens[m.node.first].start, f.tokens[m.node.end-1].end
	return map[string][]byte{m.File: []byte(f.text[:start] + to + f.text[end:])}
}

// WithMutantWire is WithMutants for a tool that sees only Verilog. Every module declares
// a wire of this name that nothing drives, and mutants[i] acts while its bit i is high.
func (d *Design) WithMutantWire(wire string, mutants []*Mutant) map[string][]byte {
	switches := map[*Mutant]string{}
	for i, m := range mutants {
		switches[m] = fmt.Sprintf("%s[%d]", wire, i)
	}
	planted := d.WithMutants(switches)
	for name, text := range planted {
		var headers []token
		inHeader := false
		for _, t := range lex(string(text)) {
			if inHeader && t.text == ";" {
				headers = append(headers, t)
			}
			inHeader = t.text == "module" || inHeader && t.text != ";"
		}
		planted[name] = insert(string(text), headers, fmt.Sprintf("wire [%d:0] %s;", len(mutants), wire))
	}
	return planted
}

// splice returns a stretch of the text, with the mutants of the nodes in it.
func (f *file) splice(from, to int, nodes []*node, switches map[*Mutant]string) string {
	var whole strings.Builder
	for _, n := range nodes {
		start, end := f.tokens[n.first].start, f.tokens[n.end-1].end
		text := f.splice(start, end, n.operands, switches)
		for _, m := range n.mutants {
			on, planted := switches[m]
			if planted && m.guard != "" {
				text = fmt.Sprintf("begin if (!%s || %s) %s end", on, m.guard, text)
			} else if planted {
				text = fmt.Sprintf("(%s ? (%s) : (%s))", on, m.To, text)
			}
		}
		whole.WriteString(f.text[from:start] + text)
		from = end
	}
	return whole.String() + f.text[from:to]
}
