package topology

import (
	"iter"
	"math"
	"slices"

	"hwsim/hwmodel"
)

// What the search for balanced routes may spend. A visit is one switch's choice for one target.
const (
	maxPassVisits = 1 << 22 // in one pass
	maxPassTries  = 1 << 23 // of other ports, in one pass
	maxVisits     = 6 << 20 // in all passes
	maxSettling   = 32      // passes
)

// balancer evens out the load that uniform traffic puts on the links. It begins with the ports
// that the digits pick. Then, target by target, it moves all that a switch sends there to another
// shortest path whenever that path's links are less busy.
type balancer struct {
	bendLimit
	targets []target   // in order of address
	ofLeaf  [][]target // by switch, its own
	ports   []uint8    // of all targets
	loads   []float64  // by link, as in peers: the pairs of nodes whose route takes it
	tries   int        // of other ports in a visit
	turn    int        // the port at which they begin
	flows   []float64  // by switch, the pairs whose route to the target at hand crosses it
}

// target is a node or, in a network too large for that, several of one leaf that share their routes.
type target struct {
	*leaf
	addresses []uint32
	ports     []uint8 // by switch, the way there
}

// balance routes the network, and counts its lanes.
func (g *graph) balance() {
	switches := len(g.Switches)
	b := &balancer{
		bendLimit: g.newBendLimit(g.spareSteps()), ofLeaf: make([][]target, switches),
		loads: make([]float64, len(g.peers)), flows: make([]float64, switches),
	}
	b.addTargets()
	visits := len(b.targets) * switches
	b.tries = maxPassTries / visits
	passes := maxVisits / visits
	passes -= b.settle(min(passes, maxSettling))
	b.lowerPeak(passes)
	g.writeTables(func(t *table, at int, l *leaf) {
		for _, target := range b.ofLeaf[l.at] {
			t.add(target.addresses, hwmodel.Rule{Ports: 1 << target.ports[at]})
		}
	})
	g.DataLanes = g.lanesForData(b.paths)
	g.ControlLanes = g.DataLanes
	if g.NACKsApart || g.waypoints > 0 {
		g.ControlLanes = g.lanesFromAll(b.paths)
	}
}

// settle makes up to that many passes, until one changes little, and returns how many it made.
func (b *balancer) settle(most int) (passes int) {
	for passes < most {
		before := b.strain()
		b.pass()
		passes++
		if math.Abs(b.strain()-before) <= before/64 {
			break
		}
	}
	return passes
}

// lowerPeak goes on where no single move helps. Before each pass it makes the busiest links
// seem busier still, so that traffic leaves them even at a price. It keeps the best routes that it sees.
func (b *balancer) lowerPeak(passes int) {
	if passes == 0 {
		return
	}
	patience := min(max(passes/16, 8), 64)    // passes that may bring nothing; a small network can afford more
	phantoms := make([]float64, len(b.loads)) // the part of the loads that is not real
	least, best := slices.Max(b.loads), slices.Clone(b.ports)
	lastGain := 0
	for pass := 0; pass < min(passes, lastGain+patience); pass++ {
		extra := math.Ceil(least / 50)
		for link := range phantoms {
			if b.loads[link]-phantoms[link] >= 0.99*least {
				b.loads[link] += extra
				phantoms[link] += extra
			}
		}
		b.pass()
		peak := 0.0
		for link := range phantoms {
			peak = max(peak, b.loads[link]-phantoms[link])
		}
		if peak < least {
			least = peak
			lastGain = pass
			copy(best, b.ports)
		}
	}
	copy(b.ports, best)
}

func (b *balancer) paths(yield func(*leaf, []uint64) bool) {
	outputs := make([]uint64, len(b.Switches))
	for _, t := range b.targets {
		for at, port := range t.ports {
			outputs[at] = 1 << port
		}
		outputs[t.at] = 0
		if !yield(t.leaf, outputs) {
			return
		}
	}
}

// mostTargets returns how many a switch's rules and the time allow.
func (g *graph) mostTargets() int {
	return min(MaxRules-hwmodel.MaxPorts, maxPassVisits/len(g.Switches))
}

// addTargets divides the nodes as finely as can be.
func (b *balancer) addTargets() {
	most := b.mostTargets()
	size := 1
	for b.countTargets(size) > most {
		size++
	}
	b.ports = make([]uint8, 0, b.countTargets(size)*len(b.Switches))
	for i := range b.leaves {
		l := &b.leaves[i]
		for addresses := range slices.Chunk(l.addresses, size) {
			b.ofLeaf[l.at] = append(b.ofLeaf[l.at], b.newTarget(l, addresses))
		}
		b.targets = append(b.targets, b.ofLeaf[l.at]...)
	}
}

// countTargets returns how many there are if each has up to that many nodes.
func (b *balancer) countTargets(size int) (count int) {
	for _, l := range b.leaves {
		count += (len(l.addresses) + size - 1) / size
	}
	return count
}

func (b *balancer) newTarget(l *leaf, addresses []uint32) target {
	first := len(b.ports)
	b.ports = b.ports[:first+len(b.Switches)]
	t := target{l, addresses, b.ports[first:]}
	for _, at := range l.others {
		t.ports[at] = uint8(b.firstPort(&t, int(at)))
	}
	b.findFlows(&t)
	for _, at := range l.others {
		b.loads[b.link(&t, int(at))] += b.flows[at]
	}
	return t
}

// firstPort returns the one with which the search begins: the switch's former one if it still leads nearer.
func (b *balancer) firstPort(t *target, at int) int {
	nearer := hwmodel.Set(t.nearer[at])
	if nearer.Len() == 1 {
		return nearer.First()
	}
	address := t.addresses[b.rank[at]%len(t.addresses)]
	if b.former != nil && b.former[at] != nil {
		if port, _ := b.former[at].Lookup(address); nearer.Has(port) {
			return port
		}
	}
	port, _ := hwmodel.RouteTable{b.digitRule(at, t.nearer[at])}.Lookup(address)
	return port
}

// link returns the one by which a switch sends to a target.
func (b *balancer) link(t *target, at int) int { return at*b.Ports + int(t.ports[at]) }

func (b *balancer) findFlows(t *target) {
	clear(b.flows)
	direct := len(t.addresses) // the pairs that each node adds
	if b.detoured > 0 {
		direct += b.addDetours(t)
	}
	for _, at := range slices.Backward(t.others) {
		b.flows[at] += float64(len(b.nodes[at]) * direct)
		b.flows[b.peers[b.link(t, int(at))]] += b.flows[at]
	}
}

// addDetours gives the waypoints what they pass on to a target under Valiant's routing. If the target leads to a
// waypoint, it returns what each node sends there. Both count far more than the replies that go directly.
func (b *balancer) addDetours(t *target) (fromEachNode int) {
	const packetsPerReply = 8
	weight := packetsPerReply * b.detoured
	if b.nodes[t.at] != nil {
		for _, waypoint := range b.leaves[:b.waypoints] {
			b.flows[waypoint.at] = float64(weight * len(t.addresses))
		}
	}
	if t.addresses[0] == t.leaf.addresses[0] && b.isWaypoint(t.at) {
		return weight
	}
	return 0
}

// pass visits every switch for every target. It goes outward from the target,
// so that what a switch sends is known, and the routes beyond it are settled.
func (b *balancer) pass() {
	for i := range b.targets {
		t := &b.targets[i]
		b.findFlows(t)
		b.taken[t.at], b.fewest[t.at] = 0, 0
		for _, at := range t.others {
			b.visit(t, int(at))
		}
	}
}

func (b *balancer) visit(t *target, at int) {
	allowed := b.allowedPorts(t.leaf, at)
	if !allowed.Has(int(t.ports[at])) {
		b.move(t, at, allowed.First())
	}
	others := allowed &^ hwmodel.Only(int(t.ports[at]))
	for range min(b.tries, others.Len()) {
		port := others.FirstFrom(b.turn)
		others.Remove(port)
		b.turn = port + 1
		if b.gains(t, at, port) {
			b.move(t, at, port)
		}
	}
	next := int(b.peers[b.link(t, at)])
	b.taken[at] = b.extend(b.taken[next], next, at)
}

// apart yields the links of a switch's route, each with the link as far along the path by
// another port, until the two paths meet.
func (b *balancer) apart(t *target, at, port int) iter.Seq2[int, int] {
	return func(yield func(present, other int) bool) {
		present, other := b.link(t, at), at*b.Ports+port
		for yield(present, other) && b.peers[present] != b.peers[other] {
			present, other = b.link(t, int(b.peers[present])), b.link(t, int(b.peers[other]))
		}
	}
}

// gains tells whether a move would lower the strain.
func (b *balancer) gains(t *target, at, port int) bool {
	half := b.flows[at] / 2
	var saved, added float64
	for present, other := range b.apart(t, at, port) {
		saved += price(b.loads[present] - half)
		added += price(b.loads[other] + half)
	}
	return added < saved
}

func (b *balancer) move(t *target, at, port int) {
	for present, other := range b.apart(t, at, port) {
		b.loads[present] -= b.flows[at]
		b.loads[other] += b.flows[at]
	}
	t.ports[at] = uint8(port)
}

// price is what one more pair on a link costs: the eighth power of its load, so that the busiest links count most.
func price(load float64) float64 {
	square := load * load
	fourth := square * square
	return float64(fourth * fourth) // the conversion keeps it from fusing with a sum on some processors
}

// strain is what the search lowers.
func (b *balancer) strain() (sum float64) {
	for _, load := range b.loads {
		sum += float64(load * price(load))
	}
	return sum
}
