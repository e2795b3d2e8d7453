package topology

// Delay returns the cycles from one node to another on the preferred route, if each link adds that many to its latency.
func (n *Network) Delay(from, to, perLink int) int {
	next := n.Nodes[from].Peer
	cycles := next.Latency + perLink
	for next.IsSwitch() {
		at := &n.Switches[next.Index]
		port, _ := at.Registers.Routes.Lookup(n.Nodes[to].Address)
		next = at.Peers[port]
		cycles += next.Latency + perLink
	}
	return cycles
}
