package topology

import (
	"fmt"

	"hwsim/hwmodel"
)

// ClosLeaf returns the nodes of a Clos's leaf, and its links up. Oversubscription thins those links, and keeps
// the nodes at half the radix. If it does not divide that half, the leaf gives more of its ports to nodes instead.
func ClosLeaf(radix, oversubscription int) (nodes, uplinks int) {
	uplinks = radix / 2 / oversubscription
	if radix/2%oversubscription != 0 {
		uplinks = radix / (oversubscription + 1)
	}
	return uplinks * oversubscription, uplinks
}

// Clos returns a folded Clos of two or three levels. In a pod, every leaf has a link to every spine. With two
// levels, there is one pod of radix leaves. With three, there are radix pods of half as many leaves, and the spines
// at one place in all pods share half as many cores. Switches are numbered level by level and pod by pod, and nodes
// leaf by leaf. The preferred route is d-mod-k. No route turns from down to up, so one lane is enough.
func Clos(radix, levels, oversubscription int, o Options) (*Network, error) {
	c := clos{pods: 1, leaves: radix}
	c.nodes, c.spines = ClosLeaf(radix, oversubscription)
	switch {
	case levels != 2 && levels != 3:
		return nil, fmt.Errorf("a Clos has 2 or 3 levels, not %d", levels)
	case radix%2 != 0:
		return nil, fmt.Errorf("a Clos needs an even radix, not %d", radix)
	case c.spines == 0:
		return nil, fmt.Errorf("a radix of %d leaves no link up at an oversubscription of %d", radix, oversubscription)
	case levels == 3:
		c.pods, c.leaves, c.cores = radix, radix/2, radix/2
	}
	c.digits = digits{c.spines, oversubscription, c.leaves}
	nodes := c.pods * c.leaves * c.nodes
	switches := c.pods*(c.leaves+c.spines) + c.spines*c.cores
	var err error
	c.Network, err = newNetwork(float64(nodes), float64(switches), radix, bitsFor(c.digits.address(nodes-1)+1))
	if err != nil {
		return nil, err
	}
	for leaf := range c.pods * c.leaves {
		c.addLeaf(leaf, o.LinkLatency)
	}
	for spine := range c.pods * c.spines {
		c.addSpine(spine, o.LinkLatency)
	}
	for core := switches - c.spines*c.cores; core < switches; core++ {
		c.Switches[core].Registers.Routes = hwmodel.RouteTable{c.down(0, nodes, podDigit, 0, c.pods)}
	}
	c.Ordered = c.spines*max(c.cores, 1) == 1 || !o.chooses()
	return c.withDetours(o)
}

// clos is one while it is built.
type clos struct {
	*Network
	pods           int
	leaves, spines int // of a pod
	nodes          int // of a leaf
	cores          int // above a spine
	digits         digits
}

// The digits of an address. The first two count a leaf's nodes.
const (
	spineDigit = iota
	_
	leafDigit
	podDigit
)

func (c *clos) addLeaf(at, latency int) {
	first := at * c.nodes
	for port := range c.nodes {
		c.attach(first+port, c.digits.address(first+port), at, port, latency)
	}
	var rules hwmodel.RouteTable
	for port := 0; port < c.nodes; port += c.spines {
		rules = append(rules, c.down(first+port, c.spines, spineDigit, port, c.spines))
	}
	c.Switches[at].Registers.Routes = append(rules, c.up(spineDigit, c.nodes, c.spines))
}

func (c *clos) addSpine(spine, latency int) {
	firstSpine, firstCore := c.pods*c.leaves, c.pods*(c.leaves+c.spines)
	at, pod, place := firstSpine+spine, spine/c.spines, spine%c.spines
	for leaf := range c.leaves {
		c.join(pod*c.leaves+leaf, c.nodes+place, at, leaf, latency)
	}
	for core := range c.cores {
		c.join(at, c.leaves+core, firstCore+place*c.cores+core, pod, latency)
	}
	below := c.leaves * c.nodes
	rules := hwmodel.RouteTable{c.down(pod*below, below, leafDigit, 0, c.leaves)}
	if c.cores > 0 {
		rules = append(rules, c.up(leafDigit, c.leaves, c.cores))
	}
	c.Switches[at].Registers.Routes = rules
}

// down returns the rule for a run of nodes, in which a digit picks one of a run of ports.
func (c *clos) down(firstNode, nodes, digit, firstPort, ports int) hwmodel.Rule {
	return hwmodel.Rule{
		First:     uint32(c.digits.address(firstNode)),
		Last:      uint32(c.digits.address(firstNode + nodes - 1)),
		Shift:     uint8(c.digits.shift(digit)),
		DigitBits: uint8(bitsFor(ports)),
		Ports:     hwmodel.Mask(ports) << firstPort,
	}
}

// up returns such a rule for all nodes, in which any of the ports will do.
func (c *clos) up(digit, firstPort, ports int) hwmodel.Rule {
	rule := c.down(0, len(c.Nodes), digit, firstPort, ports)
	rule.Choice = true
	return rule
}
