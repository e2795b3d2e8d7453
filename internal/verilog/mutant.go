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
}

func (m *Mutant) String() string { return fmt.Sprintf("%s: %s  ->  %s", m.Place, m.From, m.To) }

// Each operator's stand-in gives a result of the same width.
var (
	binarySwaps = map[string]string{
		"&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|", "==": "!=", "!=": "==",
		"<": "<=", "<=": "<", ">": ">=", ">=": ">", "<<": ">>", ">>": "<<", "+": "-", "-": "+", "*": "+",
	}
	unarySwaps = map[string]string{"!": "|", "~": "", "-": "", "|": "&", "&": "|", "^": "|"}
	neutral    = map[string]string{"&&": "1'b1", "||": "1'b0"}
)

// variants returns the faulty texts of a node.
func (f *file) variants(n *node) (texts []string) {
	negates := !n.fixed && slices.Contains([]string{"!", "==", "!="}, n.operator) // its swap below does
	switch {
	case n.role == update:
		return []string{";"}
	case negates:
	case n.role == condition:
		texts = append(texts, "!"+f.enclosed(n))
	case n.role == value || n.role == operand && n.fixed:
		texts = append(texts, f.enclosed(n)+" ^ 1'sb1") // an unsigned one would change the signedness of what surrounds it
	}
	if n.fixed {
		return texts
	}
	if swap, ok := unarySwaps[n.operator]; ok && len(n.operands) == 1 {
		texts = append(texts, swap+f.enclosed(n.operands[0]))
	} else if swap, ok := binarySwaps[n.operator]; ok && len(n.operands) == 2 {
		left, right := f.enclosed(n.operands[0]), f.enclosed(n.operands[1])
		texts = append(texts, left+" "+swap+" "+right)
		if nothing, logical := neutral[n.operator]; logical { // each term of a chain is left out once
			if texts = append(texts, left+" "+n.operator+" "+nothing); n.operands[0].operator != n.operator {
				texts = append(texts, nothing+" "+n.operator+" "+right)
			}
		}
	}
	return texts
}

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

func (f *file) mutants() (all []*Mutant) {
	lines, seen := strings.Split(f.text, "\n"), map[string]int{}
	var visit func(*node)
	visit = func(n *node) {
		for _, to := range f.variants(n) {
			m := &Mutant{Place: Place{f.name, f.tokens[n.first].line}, From: f.plain(n), To: to}
			key := fmt.Sprint(f.name, strings.Fields(lines[m.Line-1]), m.From, m.To)
			seen[key]++
			m.ID = fmt.Sprintf("%010x", xxhash.Sum64String(fmt.Sprint(key, seen[key]))>>24)
			n.mutants, all = append(n.mutants, m), append(all, m)
		}
		for _, o := range n.operands {
			if !n.fixed {
				visit(o)
			}
		}
	}
	for _, n := range f.logic {
		visit(n)
	}
	slices.SortStableFunc(all, func(a, b *Mutant) int { return cmp.Compare(a.Line, b.Line) })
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

// splice returns a stretch of the text, with the mutants of the nodes in it.
func (f *file) splice(from, to int, nodes []*node, switches map[*Mutant]string) string {
	var whole strings.Builder
	for _, n := range nodes {
		start, end := f.tokens[n.first].start, f.tokens[n.end-1].end
		text := f.splice(start, end, n.operands, switches)
		for _, m := range n.mutants {
			if on, ok := switches[m]; ok && n.role == update {
				text = fmt.Sprintf("begin if (!%s) %s end", on, text)
			} else if ok {
				text = fmt.Sprintf("(%s ? (%s) : (%s))", on, m.To, text)
			}
		}
		whole.WriteString(f.text[from:start] + text)
		from = end
	}
	return whole.String() + f.text[from:to]
}
