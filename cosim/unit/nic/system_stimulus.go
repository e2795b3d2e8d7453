package nic

import (
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// systemStimulus plays a system's hosts, and checks that each lossless message
// completes once, when all of it has been written.
type systemStimulus struct {
	*systemPins
	draws      *random.Stream
	seed       uint64
	hosts      []systemHost
	now        int64
	scoreboard map[messageName]*outstanding
	posted     []bool // by group: a NIC has taken one of its messages
}

// systemHost has a queue pair for each of its sources.
type systemHost struct {
	host
	sources []traffic.Source
	groups  []int // of the sources
	queues  []hwmodel.Work
	serial  uint16
}

// messageName names a message. Labels may be too short to tell all apart, so those
// with one name are counted together.
type messageName struct {
	source, destination uint32
	label               uint16
}

type outstanding struct{ messages, flits int }

// lossyLabel is the bit of a label that marks a speculative message.
const lossyLabel = 1

func newSystemStimulus(p *systemPins, s *scenario.Scenario, draws *random.Stream) *systemStimulus {
	groups := s.LoneGroups(p.nodes)
	stimulus := &systemStimulus{
		systemPins: p,
		draws:      draws,
		seed:       uint64(s.Seed),
		hosts:      make([]systemHost, p.nodes),
		posted:     make([]bool, len(groups)),
	}
	for place, g := range groups {
		for rank, source := range traffic.NewSources(g, place, uint64(s.Seed)) {
			h := &stimulus.hosts[g.Sources[rank]]
			h.sources = append(h.sources, source)
			h.groups = append(h.groups, place)
			h.queues = append(h.queues, hwmodel.Work{})
			stimulus.offer(h, len(h.queues)-1)
		}
	}
	return stimulus
}

// offer puts a source's next message in its queue pair.
func (s *systemStimulus) offer(h *systemHost, pair int) {
	source := &h.sources[pair]
	firstLane, lanes := s.Lanes.Span(source.Class)
	h.serial += 2
	label := h.serial
	if firstLane >= s.Lanes.Lossless() {
		label |= lossyLabel
	}
	h.queues[pair] = hwmodel.Work{
		Created:     source.Front.Created,
		Destination: uint32(source.Front.Destination),
		Flits:       uint32(source.Front.Flits),
		Lane:        uint8(firstLane + s.draws.Below(lanes)),
		Label:       label & uint16(hwmodel.Mask(s.Tags.LabelBits)),
	}
	source.Pop()
}

func (s *systemStimulus) Reset() {
	s.scoreboard = map[messageName]*outstanding{}
	for node := range s.hosts {
		s.hosts[node].host = newHost(s.nicPins, node, uint32(node), s.seed+uint64(s.now))
	}
}

func (s *systemStimulus) Drive(in pins.Frame) {
	for node := range s.hosts {
		h := &s.hosts[node]
		h.drive(s.now, h.queues, in)
	}
	s.now++
}

func (s *systemStimulus) Observe(out pins.Frame) error {
	for node := range s.hosts {
		h := &s.hosts[node]
		pair, err := h.observe(out)
		if err == nil && h.wrote {
			err = s.checkWrite(h, h.written(out), mask.Has(out[s.received.Word], node))
		}
		if err != nil {
			return fmt.Errorf("node %d: %w", node, err)
		}
		if pair != hwmodel.NoPair {
			s.expect(h, &h.queues[pair])
			s.posted[h.groups[pair]] = true
			s.offer(h, pair)
		}
	}
	return nil
}

// expect puts a message that a NIC has taken on the scoreboard, unless it may be lost.
func (s *systemStimulus) expect(from *systemHost, w *hwmodel.Work) {
	if w.Label&lossyLabel != 0 {
		return
	}
	name := messageName{from.address, w.Destination, w.Label}
	if s.scoreboard[name] == nil {
		s.scoreboard[name] = new(outstanding)
	}
	s.scoreboard[name].messages++
	s.scoreboard[name].flits += int(w.Flits)
}

// checkWrite takes a flit off the scoreboard.
func (s *systemStimulus) checkWrite(to *systemHost, flit link.Payload, completes bool) error {
	if flit.Label&lossyLabel != 0 {
		return nil
	}
	name := messageName{flit.Source, to.address, flit.Label}
	left := s.scoreboard[name]
	if left == nil {
		return fmt.Errorf("a flit is written that nobody sent, or written twice: %+v", flit)
	}
	left.flits--
	if completes {
		left.messages--
	}
	if (left.flits == 0) != (left.messages == 0) {
		return fmt.Errorf("a message does not complete exactly at its last flit: %+v", flit)
	}
	if left.flits == 0 {
		delete(s.scoreboard, name)
	}
	return nil
}

func (s *systemStimulus) HasSent(group int) bool { return s.posted[group] }

func (s *systemStimulus) HasTrace() bool {
	return slices.ContainsFunc(s.hosts, func(h systemHost) bool {
		return slices.ContainsFunc(h.sources, func(s traffic.Source) bool { return s.Trace != nil })
	})
}

func (s *systemStimulus) TraceEnded() bool {
	busy, shared := len(s.scoreboard) > 0, false
	for node := range s.hosts {
		h := &s.hosts[node]
		busy = busy || h.used != 0
		for pair := range h.sources {
			if h.sources[pair].Trace == nil {
				shared = true
			} else if h.queues[pair].Created != hwmodel.Never {
				return false
			}
		}
	}
	return shared || !busy
}
