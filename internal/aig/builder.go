package aig

import (
	"maps"
	"slices"
)

// builder makes a circuit from nodes in any order. It folds constants, and makes no gate twice.
type builder struct {
	nodes []node
	gates map[[2]Literal]Literal
}

type kind uint8

const (
	constantNode kind = iota
	inputNode
	flopNode
	gateNode
)

type node struct {
	kind     kind
	operands [2]Literal // of a gate; or a flip-flop's next value, and Low
}

func newBuilder() *builder {
	return &builder{nodes: []node{{kind: constantNode}}, gates: map[[2]Literal]Literal{}}
}

func (b *builder) add(n node) Literal {
	b.nodes = append(b.nodes, n)
	return Literal(len(b.nodes)-1) << 1
}

func (b *builder) input() Literal { return b.add(node{kind: inputNode}) }

// flop returns a flip-flop that takes the value that load names later.
func (b *builder) flop() Literal { return b.add(node{kind: flopNode}) }

func (b *builder) load(flop, next Literal) { b.nodes[flop>>1].operands[0] = next }

func (b *builder) and(x, y Literal) Literal {
	x, y = min(x, y), max(x, y)
	switch {
	case x == Low || x == y.Not():
		return Low
	case x == High || x == y:
		return y
	}
	operands := [2]Literal{x, y}
	both, known := b.gates[operands]
	if !known {
		both = b.add(node{gateNode, operands})
		b.gates[operands] = both
	}
	return both
}

func (b *builder) or(x, y Literal) Literal { return b.and(x.Not(), y.Not()).Not() }

func (b *builder) xor(x, y Literal) Literal { return b.mux(x, y.Not(), y) }

func (b *builder) mux(choice, high, low Literal) Literal {
	if high == low {
		return high
	}
	return b.or(b.and(choice, high), b.and(choice.Not(), low))
}

// circuit returns these ports, and what the outputs depend on. Its flip-flops all have this first value.
func (b *builder) circuit(inputs, outputs map[string][]Literal, first Literal) *Circuit {
	ports := slices.AppendSeq(slices.Collect(maps.Values(inputs)), maps.Values(outputs))
	live := b.cone(slices.Concat(ports...))
	renamed, last := make([]Literal, len(b.nodes)), Low
	for _, kind := range []kind{inputNode, flopNode, gateNode} {
		for i, n := range b.nodes {
			if live[i] && n.kind == kind {
				last += 2
				renamed[i] = last
			}
		}
	}
	rename := func(l Literal) Literal { return renamed[l>>1] ^ l&1 }
	renamePorts := func(ports map[string][]Literal) map[string][]Literal {
		all := map[string][]Literal{}
		for name, bits := range ports {
			for _, bit := range bits {
				all[name] = append(all[name], rename(bit))
			}
		}
		return all
	}
	c := &Circuit{Inputs: renamePorts(inputs), Outputs: renamePorts(outputs)}
	for i, n := range b.nodes {
		switch {
		case !live[i]:
		case n.kind == inputNode:
			c.inputs++
		case n.kind == flopNode:
			c.flops = append(c.flops, flop{rename(n.operands[0]), first})
		case n.kind == gateNode:
			c.gates = append(c.gates, [2]Literal{rename(n.operands[0]), rename(n.operands[1])})
		}
	}
	return c
}

// cone tells for each node whether one of the roots depends on it, in any cycle.
func (b *builder) cone(roots []Literal) []bool {
	live := make([]bool, len(b.nodes))
	for len(roots) > 0 {
		number := roots[len(roots)-1] >> 1
		roots = roots[:len(roots)-1]
		if !live[number] {
			live[number] = true
			roots = append(roots, b.nodes[number].operands[:]...)
		}
	}
	return live
}
