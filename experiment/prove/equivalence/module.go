package equivalence

import (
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

// survey describes a module and those below it, each once.
func survey(gates *aig.Module, known map[*aig.Module]*module) *module {
	if known[gates] != nil {
		return known[gates]
	}
	m := &module{
		switches: gates.Reads(switchWire),
		flatten:  sync.OnceValues(func() (*aig.Circuit, error) { return gates.Flatten(maxCircuit) }),
	}
	for _, instance := range gates.Instances {
		m.parts = append(m.parts, part{survey(instance.Module, known), gates.Raises(resetPort, instance)})
	}
	known[gates] = m
	return m
}
