package verilog

import "slices"

// variant is a faulty text of a node.
type variant struct {
	text  string
	guard string // if the node is a statement: when it still runs
}

// Each operator's stand-in gives a result of the same width.
var (
	binarySwaps = map[string]string{
		"&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|", "==": "!=", "!=": "==",
		"<": "<=", "<=": "<", ">": ">=", ">=": ">", "<<": ">>", ">>": "<<", "+": "-", "-": "+", "*": "+",
	}
	unarySwaps = map[string]string{"!": "|", "~": "", "-": "", "|": "&", "&": "|", "^": "|"}
	neutral    = map[string]string{"&&": "1'b1", "||": "1'b0"}
)

// The constants that spoil a value are signed, or they would change the signedness of what surrounds them.
const (
	wrongBit = " ^ 1'sb1" // keeps the width, but in signed arithmetic inverts every bit
	offByOne = " ^ 2'sd1"
)

var (
	negations  = []string{"!", "==", "!="} // their swaps invert them
	arithmetic = []string{"+", "-", "*", "/", "%", "**", "<<", ">>", "<", "<=", ">", ">=", "==", "!="}
)

// variants returns the faults of a node, without those of its operands.
func (f *file) variants(n, parent *node) (all []variant) {
	if n.spared {
		return nil
	}
	switch n.role {
	case update:
		return []variant{{text: ";", guard: "1'b0"}}
	case body:
		return n.loop.variants()
	}
	for _, text := range f.faultyTexts(n, parent) {
		all = append(all, variant{text: text})
	}
	return all
}

func (f *file) faultyTexts(n, parent *node) []string {
	swaps, spoiled := f.swaps(n), f.spoiled(n, parent)
	negates := slices.Contains(negations, n.operator)
	switch {
	case spoiled == "", negates && !n.fixed:
		return swaps
	case negates: // its swap would be the same fault again
		return []string{spoiled}
	}
	return append([]string{spoiled}, swaps...)
}

// spoiled returns an expression with a wrong value, or nothing if its place calls for no such fault.
func (f *file) spoiled(n, parent *node) string {
	isNumber := n.fixed && n.end == n.first+1
	inFixedArithmetic := parent.fixed && slices.Contains(arithmetic, parent.operator)
	switch {
	case n.role == condition:
		return "!" + f.enclosed(n)
	case n.role == setting, isNumber && (n.role == index || inFixedArithmetic):
		return f.enclosed(n) + offByOne
	case n.role == value, n.role == operand && n.fixed && !inFixedArithmetic:
		return f.enclosed(n) + wrongBit
	}
	return ""
}

// swaps returns an expression with another operator, and with each term of a logical chain left out once.
func (f *file) swaps(n *node) []string {
	if swap, ok := unarySwaps[n.operator]; ok && len(n.operands) == 1 {
		return []string{swap + f.enclosed(n.operands[0])}
	}
	swap, ok := binarySwaps[n.operator]
	if !ok || len(n.operands) != 2 {
		return nil
	}
	left, right := f.enclosed(n.operands[0]), f.enclosed(n.operands[1])
	texts := []string{left + " " + swap + " " + right}
	if nothing, logical := neutral[n.operator]; logical {
		texts = append(texts, left+" "+n.operator+" "+nothing)
		if n.operands[0].operator != n.operator {
			texts = append(texts, nothing+" "+n.operator+" "+right)
		}
	}
	return texts
}
