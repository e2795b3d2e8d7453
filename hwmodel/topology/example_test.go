package topology_test

import (
	"fmt"
	"log"

	"hwsim/hwmodel/topology"
)

// Follow the preferred route from the first node of a fat tree to the last.
func Example() {
	network, err := topology.FatTree(4, 2, topology.Options{Routing: "minimal", LinkLatency: 1})
	if err != nil {
		log.Fatal(err)
	}
	address := network.Nodes[15].Address
	at := network.Nodes[0].Peer
	for at.IsSwitch() {
		here := &network.Switches[at.Index]
		port, _ := here.Registers.Routes.Lookup(address)
		fmt.Printf("%v, port %d\n", at, port)
		at = here.Peers[port]
	}
	fmt.Println(at)
	// Output:
	// switch:0, port 7
	// switch:7, port 3
	// switch:3, port 3
	// nic:15
}
