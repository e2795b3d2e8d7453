package verilator

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Instance is a module or an interface, at the size that its parameters give it.
type Instance struct {
	Ports      []Port                       // in the order of their names
	Signals    []Port                       // an interface's others, which have no direction
	Modports   map[string]map[string]string // for each of an interface's, the directions of its signals
	Parameters map[string]int               // those that can be set. One that is no small number is 0
}

// firstWithJSON is the release from which hwsim asks for a design as JSON.
const firstWithJSON = "Verilator 5.040"

// Elaborate returns the instances in a program's top module, by their names. It compiles nothing.
func (t *Target) Elaborate(ctx context.Context, p *Program) (instances map[string]Instance, err error) {
	mode, parse := []string{"--xml-only", "--xml-output", "tree"}, parseXML
	if t.Tools.Verilator.Version >= firstWithJSON {
		mode, parse = []string{"--json-only", "--json-only-output", "tree"}, parseJSON
	}
	summary, err := t.cache.Read(ctx, "instances-"+t.key(p), func(work string) ([]byte, error) {
		if _, err := t.run(ctx, work, p, mode...); err != nil {
			return nil, err
		}
		text, err := os.ReadFile(filepath.Join(work, "tree"))
		if err != nil {
			return nil, err
		}
		root, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("cannot read what %s makes of the design: %w", t.Tools.Verilator.Short(), err)
		}
		return json.Marshal(newTree(root).instancesIn(p.Top))
	})
	if err != nil {
		return nil, err
	}
	return instances, json.Unmarshal(summary, &instances)
}

// tree holds the nodes of a design by their ids.
type tree map[string]*node

func newTree(root *node) tree {
	t := tree{}
	for pending := []*node{root}; len(pending) > 0; {
		n := pending[0]
		pending = append(pending[1:], n.children...)
		if n.id != "" {
			t[n.id] = n
		}
	}
	return t
}

// take returns the node of an id, or one of no kind.
func (t tree) take(id string) *node {
	if t[id] == nil {
		return &node{}
	}
	return t[id]
}

func (t tree) instancesIn(top string) map[string]Instance {
	instances := map[string]Instance{}
	for _, module := range t {
		if module.kind != "module" || module.name != top {
			continue
		}
		for _, cell := range module.all("cell") {
			instances[cell.name] = t.instance(t.take(cell.refers))
		}
	}
	return instances
}

func (t tree) instance(module *node) Instance {
	instance := Instance{Modports: map[string]map[string]string{}, Parameters: map[string]int{}}
	for _, variable := range module.all("var") {
		values := variable.all("const")
		switch {
		case variable.parameter && len(values) > 0:
			instance.Parameters[variable.name] = constant(values[0].name)
		case variable.direction != "":
			instance.Ports = append(instance.Ports, t.port(variable))
		case module.kind == "iface" && len(values) == 0:
			instance.Signals = append(instance.Signals, t.port(variable))
		}
	}
	slices.SortFunc(instance.Ports, func(a, b Port) int { return strings.Compare(a.Name, b.Name) })
	for _, modport := range module.all("modport") {
		instance.Modports[modport.name] = map[string]string{}
		for _, signal := range modport.all("modportvarref") {
			instance.Modports[modport.name][signal.name] = signal.direction
		}
	}
	return instance
}

// maxNesting bounds the types within a type.
const maxNesting = 64

func (t tree) port(variable *node) Port {
	p := Port{Name: variable.name, Direction: variable.direction}
	of := t.take(variable.refers)
	for range maxNesting {
		if of.kind == "unpackarraydtype" && of.bounds != nil {
			p.Shape = append(p.Shape, *of.bounds)
		} else if of.kind != "refdtype" && of.kind != "paramtypedtype" {
			break
		}
		of = t.take(of.refers)
	}
	p.Bits, p.Fields = t.layOut(of, maxNesting)
	return p
}

// layOut returns the bits of a type, or 0 if it is no vector. If it is made of structs, it returns the fields of one.
func (t tree) layOut(of *node, nesting int) (bits int, fields []Field) {
	if nesting == 0 || of.unpacked {
		return 0, nil
	}
	count := 1
	if of.bounds != nil {
		count = of.bounds.Size()
	}
	switch of.kind {
	case "basicdtype":
		if of.bounds == nil && of.name != "logic" && of.name != "bit" {
			return 0, nil
		}
		return count, nil
	case "packarraydtype", "refdtype", "paramtypedtype", "enumdtype":
		bits, fields = t.layOut(t.take(of.refers), nesting-1)
		return count * bits, fields
	case "structdtype", "uniondtype":
		for _, member := range slices.Backward(of.all("memberdtype")) {
			field := Field{Name: member.name}
			if of.kind == "structdtype" {
				field.Low = bits
			}
			field.Bits, field.Fields = t.layOut(t.take(member.refers), nesting-1)
			if field.Bits == 0 {
				return 0, nil
			}
			bits = max(bits, field.Low+field.Bits)
			fields = append(fields, field)
		}
	}
	return bits, fields
}
