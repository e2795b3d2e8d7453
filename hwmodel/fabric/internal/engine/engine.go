// Package engine makes a fabric fast. It runs the switches, carries packets and credits over the links, and
// tells the fabric when a node has something to do. No result depends on it: the tests of package fabric
// compare it with a plain fabric that steps every unit on every cycle.
//
// It saves time in five ways:
//   - A unit is stepped only in cycles for which it is booked (calendar.go).
//   - Cycles in which nothing is due are skipped (agenda.go).
//   - The switches are cut into tiles, which run a window of cycles each by itself (tile.go), on threads (crew.go).
//   - Credits are held back for as long as their sender cannot notice (credits.go).
//   - In a large fabric, memory is fetched before it is needed (prefetch.go).
package engine

import (
	"iter"
	"math/bits"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// maxWindow keeps a tile that has one thing to do from walking through many cycles.
const maxWindow = 32

// Config describes what an Engine runs.
type Config struct {
	Network *topology.Network
	Switch  *hwmodel.SwitchConfig
	Large   bool // the fabric does not fit in the cache

	// Registers returns what is loaded into a switch before cycle 0.
	Registers func(at int) *hwmodel.Registers

	// RunNodes runs the nodes and devices from one cycle until before another, on the caller's thread.
	RunNodes func(from, until int64)
}

// Engine runs a network. Its units are numbered: the switches, then the nodes.
type Engine struct {
	Switches []*hwmodel.Switch
	Links    []Link // from each port of each switch, then from each node
	Failure

	config      Config
	debts       []debt // by the link that leads back, then lane
	longestLink int
	window      int64 // the most cycles that a tile runs by itself
	hasDevices  bool

	tiles    []*tile
	leaves   uint64    // the tiles that have nodes
	outboxes []*outbox // by thread
	own      *outbox   // the caller's
	crew     crew

	nodes  nodeCalendar
	merged landing // from all outboxes
}

// New returns an engine at cycle 0, with switches as after reset and every node booked for that cycle.
func New(config Config) *Engine {
	net := config.Network
	e := &Engine{config: config, window: maxWindow, nodes: newNodeCalendar(len(net.Nodes))}
	e.crew.engine = e
	for at := range net.Switches {
		for _, peer := range net.Switches[at].Peers {
			e.addLink(peer)
		}
	}
	for node := range net.Nodes {
		e.addLink(net.Nodes[node].Peer)
	}
	e.debts = make([]debt, len(e.Links)*config.Switch.Lanes.Count)
	e.addTiles()
	e.own = e.newOutbox()
	e.outboxes = []*outbox{e.own}
	for node := range net.Nodes {
		e.Wake(0, int32(node), 0)
	}
	return e
}

func (e *Engine) addLink(peer topology.Peer) {
	l := Link{Unit: int32(peer.Index), Latency: uint16(peer.Latency), Port: uint8(peer.Port)}
	if peer.IsNode {
		l.Unit += int32(len(e.config.Network.Switches))
	}
	e.Links = append(e.Links, l)
	e.longestLink = max(e.longestLink, peer.Latency)
	if peer.Latency > 0 {
		e.window = min(e.window, hwmodel.DepartureDelay+int64(peer.Latency)+hwmodel.ArrivalDelay)
	}
}

// Uplink returns the number of the link from a node.
func (e *Engine) Uplink(node int) int { return len(e.Switches)*e.config.Network.Ports + node }

// Lockstep makes every window one cycle long, for a caller that reads what changes in the switches as it runs.
func (e *Engine) Lockstep() {
	e.window = 1
	e.leaves = ^uint64(0) // no tile runs while the nodes do
}

// Detach leaves a unit to a device, before the run begins. Every cycle is then run, and what reaches the
// unit comes from AtDevices.
func (e *Engine) Detach(unit int32) {
	e.hasDevices = true
	e.window = 1
	for i := range e.Links {
		if e.Links[i].Unit == unit {
			e.Links[i].tile = deviceTile
			e.setRoom(i, neverHeld)
		}
	}
	if node := int(unit) - len(e.Switches); node >= 0 {
		e.nodes.at(0).remove(node)
	}
}

// IdleUntil returns the first cycle from that one on in which something is due, or else the limit.
func (e *Engine) IdleUntil(from, limit int64) int64 {
	if e.hasDevices {
		return from
	}
	limit = min(limit, e.nodes.nextLater)
	for _, o := range e.outboxes {
		limit = o.nextDue(from, limit)
	}
	return max(limit, from)
}

// RunWindow runs the next cycles before the limit in which something is due, and returns the cycle after them.
// The nodes also run in the cycle of the alarm. If nothing is due it returns the limit, and is not busy.
func (e *Engine) RunWindow(now, limit, alarm int64) (until int64, busy bool) {
	from := e.IdleUntil(now, min(limit, alarm))
	if from == limit {
		return limit, false
	}
	var tiles uint64
	until = from + 1
	for _, o := range e.outboxes {
		due, end := o.takeDue(from, min(from+e.window, limit))
		tiles |= due
		until = max(until, end)
	}
	if min(alarm, e.nodes.nextLater) < until || e.hasDevices {
		tiles |= 1 << nodeTile
	}
	tiles = e.crew.run(tiles, from, until)
	for rest := tiles >> firstSwitchTile; rest != 0; rest &= rest - 1 {
		if t := e.tiles[bits.TrailingZeros64(rest)]; t.Err != nil {
			e.Fail(t.cycle, t.cause)
		}
	}
	return until, true
}

// Hops returns how often a packet has reached a switch.
func (e *Engine) Hops() (hops int64) {
	for _, t := range e.tiles {
		hops += t.hops
	}
	return hops
}

// Packets yields those in use that the switches have made.
func (e *Engine) Packets() iter.Seq[*hwmodel.Packet] {
	return func(yield func(*hwmodel.Packet) bool) {
		for _, t := range e.tiles {
			for p := range t.pool.InUse() {
				if !yield(p) {
					return
				}
			}
		}
	}
}
