package equivalence

import (
	"fmt"
	"sync"

	"hwsim/internal/aig"
)

// module is what the proofs of all mutants need of one.
type module struct {
	switches map[int]bool // that its own logic reads
	parts    []part
	flatten  func() (*aig.Circuit, error)
}

// part is an instance of a module in another.
type part struct {
	*module
	isReset bool // whenever its parent is
}

// parse returns the top module of what yosys wrote.
func parse(netlist []byte) (*module, error) {
	top, err := aig.ParseNetlist(string(netlist))
	if err != nil {
		return nil, err
	}
	return survey(top, map[*aig.Module]*module{})
}

// survey describes a module and those below it, each once.
func survey(gates *aig.Module, known map[*aig.Module]*module) (*module, error) {
	if known[gates] != nil {
		return known[gates], nil
	}
	m := &module{
		switches: gates.Reads(switchWire),
		flatten:  sync.OnceValues(func() (*aig.Circuit, error) { return gates.Flatten(switchWire, maxCircuit) }),
	}
	for _, instance := range gates.Instances {
		if !gates.Passes(clockPort, instance) {
			return nil, fmt.Errorf("%s gives %s another clock than its own", gates.Name, instance.Name)
		}
		inner, err := survey(instance.Module, known)
		if err != nil {
			return nil, err
		}
		m.parts = append(m.parts, part{inner, gates.Raises(resetPort, instance)})
	}
	known[gates] = m
	return m, nil
}
