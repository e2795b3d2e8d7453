package topology

import "testing"

func linkedPorts(n *Network) (ports int) {
	for _, s := range n.Switches {
		for _, peer := range s.Peers {
			ports += min(peer.Latency, 1)
		}
	}
	return ports
}

func TestChainsAddATenthToThePorts(t *testing.T) {
	plain, _ := FatTree(16, 3, Options{LinkLatency: 1})
	enriched, _ := FatTree(16, 3, Options{LinkLatency: 1, Horizontal: 2})
	if before, after := linkedPorts(plain), linkedPorts(enriched); before != 20480 || after != before+1920 {
		t.Errorf("%d ports become %d", before, after)
	}
}

func TestChainsAreFreeOfDeadlock(t *testing.T) {
	for _, size := range [][3]int{{2, 4, 1}, {3, 3, 2}, {4, 3, 2}, {5, 2, 3}} {
		n, err := FatTree(size[0], size[1], Options{Routing: "circuit", LinkLatency: 1, Horizontal: size[2]})
		if err != nil {
			t.Fatal(err)
		}
		if cycle := n.Deadlock(1, true); cycle != nil {
			t.Errorf("%v: %v", size, cycle)
		}
		// The search does see the chains: circuits that could turn round would close a cycle.
		for _, s := range n.Switches {
			for port := 2 * size[0]; s.Registers.Sideways != nil && port < n.Ports; port++ {
				s.Registers.Sideways[port] |= 1 << port
			}
		}
		if n.Deadlock(1, true) == nil {
			t.Errorf("%v: no cycle with turns", size)
		}
	}
}
