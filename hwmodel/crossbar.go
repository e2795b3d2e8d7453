package hwmodel

// plane is one crossbar, with its matchers. A match connects an input to an output until the packet's tail.
type plane struct {
	classes     []class
	busyInputs  Set
	busyOutputs Set
	number      uint8
	connections connections
	inputOf     perPort[uint8] // speedup: by busy output
}

// bothFree tells whether neither an input nor an output is connected.
func (p *plane) bothFree(in, out int) bool { return p.busyInputs&Only(in)|p.busyOutputs&Only(out) == 0 }

// connect holds an input and an output. They can be matched again in cycle until.
func (p *plane) connect(in, out int, until int64) {
	p.connections.insert(newConnection(in, out, until))
	p.busyInputs.Add(in)
	p.busyOutputs.Add(out)
}

// release frees the ports whose packets have passed, and returns the cycle in which the next will have.
func (p *plane) release(now int64) (next int64) {
	for !p.connections.empty() {
		c := p.connections.front()
		if c.until() > now {
			return c.until()
		}
		p.busyInputs.Remove(c.in())
		p.busyOutputs.Remove(c.out())
		p.connections.pop()
	}
	return Never
}

// connection is an input, an output and the cycle in which they are free again, in one word.
type connection int64

const portBits = 6

func newConnection(in, out int, until int64) connection {
	return connection(until<<(2*portBits) | int64(in<<portBits|out))
}

func (c connection) until() int64 { return int64(c) >> (2 * portBits) }
func (c connection) in() int      { return int(c>>portBits) & (MaxPorts - 1) }
func (c connection) out() int     { return int(c) & (MaxPorts - 1) }

// connections is a ring that keeps them in the order in which they end.
type connections struct {
	first, end uint8 // places, which count round
	ring       [MaxPorts]connection
}

func (cs *connections) at(place uint8) *connection { return &cs.ring[place%MaxPorts] }
func (cs *connections) empty() bool                { return cs.first == cs.end }
func (cs *connections) front() connection          { return cs.ring[cs.first%MaxPorts] }
func (cs *connections) pop()                       { cs.first++ }

func (cs *connections) insert(c connection) {
	place := cs.end
	for ; place != cs.first && cs.ring[(place-1)%MaxPorts].until() > c.until(); place-- {
		cs.ring[place%MaxPorts] = cs.ring[(place-1)%MaxPorts]
	}
	cs.ring[place%MaxPorts] = c
	cs.end++
}
