package fabric

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
	"hwsim/hwmodel/host"
)

// hardware is a fabric as its hosts' software sees it: a host.Hardware.
type hardware struct{ *Fabric }

func (f hardware) Notify(node int) {
	if f.socketOf(int32(len(f.switches)+node)) == nil { // a device runs in every cycle
		f.engine.Wake(f.now, int32(node), f.hosts.Now+1)
	}
}

func (f hardware) Settings(node int) *hwmodel.Settings { return &f.nodes[node].shaper.Settings }

func (f hardware) Fail(err error) { f.engine.Fail(f.now+1, err) }

func (f hardware) AppendPath(path []host.Hop, source, destination int) []host.Hop {
	first := f.engine.Uplink(source)
	for link := first; ; {
		l := &f.links[link]
		cycles := int(l.Latency) + f.config.Switch.LinkCycles(link == first)
		path = append(path, host.Hop{Link: link, Cycles: int64(cycles), AtNode: link == first || f.toNode(l)})
		if f.toNode(l) {
			return path
		}
		link = f.linkAfter(l, source, destination)
	}
}

// linkAfter returns the next link of a flow's path, or the last if it has no fixed one.
func (f *Fabric) linkAfter(l *engine.Link, source, destination int) int {
	if !f.config.FixedPaths() {
		return f.downlink(destination)
	}
	nodes := f.config.Network.Nodes
	from, to := nodes[source].Address, nodes[destination].Address
	if socket := f.socketOf(l.Unit); socket != nil {
		return int(l.Unit)*f.ports + socket.paths[[2]uint32{from, to}]
	}
	return int(l.Unit)*f.ports + f.switches[l.Unit].PathOf(int(l.Port), from, to)
}

func (f hardware) TearDown() (cycle int64) {
	if f.config.Switch.Routing != hwmodel.CircuitRouting {
		return f.now
	}
	f.nextTearDown = f.now + 1
	for f.levelDueAt(f.nextTearDown) { // a switch takes one write a cycle
		f.nextTearDown++
	}
	f.nextChore = min(f.nextChore, f.nextTearDown)
	return f.nextTearDown
}

func (f *Fabric) tearDown() {
	for _, s := range f.switches {
		s.Circuits.TearDown()
	}
	f.nextTearDown = hwmodel.Never
}
