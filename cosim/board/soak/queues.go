package soak

import "hwsim/cosim/pins"

// queues is soak_queues.sv.
func queues(s sizes) Constraint {
	word := func(name string) int { return s.Inputs.Find(name).Word }
	push, pushQueue, pop, popQueue := word("push"), word("push_queue"), word("pop"), word("pop_queue")
	occupied, anyQueue, depth := s.Outputs.Find("occupied").Word, below(s.get("Queues")), uint64(s.get("Depth"))
	return Constraint{
		Module: "soak_queues", Params: s.pass("Queues", "Depth"),
		Drives: []string{"push", "push_queue", "pop", "pop_queue"}, Watches: []string{"occupied"},
		start: func() twin {
			var entries, popping uint64
			return func(k *knobs, out, next pins.Frame) {
				next[pushQueue], next[popQueue] = anyQueue.of(k.noise>>8), anyQueue.of(k.noise>>16)
				if entries < depth {
					next[push] = k.willing() & 1
				}
				if !k.is(stall) {
					next[pop] = out[occupied] &^ popping >> next[popQueue] & 1
				}
				entries += next[push] - next[pop]
				popping = next[pop] << next[popQueue]
			}
		},
	}
}
