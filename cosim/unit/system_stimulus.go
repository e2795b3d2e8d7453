package unit

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// systemStimulus plays a system's hosts, and checks that each lossless message
// completes once, when all of it has been written.
type systemStimulus struct {
	*systemPins
	*spells
	hosts []systemHost
	now   int64
	open  map[parcel]*progress

	posted []bool // by group: a NIC has taken one of its messages
}

type systemHost struct {
	memory  hostMemory
	sources []traffic.Source
	groups  []int // of the sources
	queues  []hwmodel.Work
	serial  uint16
}

// parcel names a message. Labels may be too short to tell all apart, so those
// with one name share their progress.
type parcel struct {
	source, destination uint32
	label               uint16
}

type progress struct{ messages, flits int }

// lossyLabel is the bit of a label that marks a speculative message.
const lossyLabel = 1

func newSystemStimulus(p *systemPins, s *scenario.Scenario, spells *spells) *systemStimulus {
	stimulus := &systemStimulus{systemPins: p, spells: spells, hosts: make([]systemHost, p.nodes)}
	for place, g := range s.LoneGroups(p.nodes) {
		stimulus.posted = append(stimulus.posted, false)
		for rank, source := range traffic.NewSources(g, place, uint64(s.Seed)) {
			h := &stimulus.hosts[g.Sources[rank]]
			h.sources, h.queues = append(h.sources, source), append(h.queues, hwmodel.Work{})
			h.groups = append(h.groups, place)
			stimulus.offer(h, len(h.queues)-1)
		}
	}
	return stimulus
}

func (s *systemStimulus) offer(h *systemHost, pair int) {
	source := &h.sources[pair]
	first, count := s.Lanes.Span(source.Class)
	h.serial += 2
	h.queues[pair] = hwmodel.Work{
		Created: source.Front.Created, Destination: uint32(source.Front.Destination), Flits: uint32(source.Front.Flits),
		Lane:  uint8(first + s.Below(count)),
		Label: (h.serial | uint16(flag(first >= s.Lanes.Lossless()))*lossyLabel) & uint16(hwmodel.Mask(s.Tags.LabelBits)),
	}
	source.Pop()
}

func (s *systemStimulus) reset() {
	s.open = map[parcel]*progress{}
	for node := range s.hosts {
		s.hosts[node].memory = newHostMemory(s.nicPins, node, uint32(node))
	}
}

func (s *systemStimulus) drive(in pins.Frame) {
	for node := range s.hosts {
		s.hosts[node].memory.drive(s.now, s.hosts[node].queues, in)
	}
	s.now++
}

func (s *systemStimulus) observe(out pins.Frame) error {
	for node := range s.hosts {
		h := &s.hosts[node]
		pair, err := h.memory.observe(out)
		if err == nil && out[s.write.Word]&bit(node) != 0 {
			err = s.written(node, h.memory.written(out), out[s.received.Word]&bit(node) != 0)
		}
		if err != nil {
			return fmt.Errorf("node %d: %w", node, err)
		} else if pair < 0 {
			continue
		}
		if w := &h.queues[pair]; w.Label&lossyLabel == 0 {
			name := parcel{uint32(node), w.Destination, w.Label}
			if s.open[name] == nil {
				s.open[name] = new(progress)
			}
			s.open[name].messages++
			s.open[name].flits += int(w.Flits)
		}
		s.posted[h.groups[pair]] = true
		s.offer(h, pair)
	}
	return nil
}

func (s *systemStimulus) written(node int, flit payload, completes bool) error {
	name := parcel{flit.source, uint32(node), flit.label}
	p := s.open[name]
	if flit.label&lossyLabel != 0 {
		return nil
	} else if p == nil {
		return fmt.Errorf("a flit is written that nobody sent, or written twice: %+v", flit)
	}
	p.flits--
	p.messages -= int(flag(completes))
	if (p.flits == 0) != (p.messages == 0) {
		return fmt.Errorf("a message does not complete exactly at its last flit: %+v", flit)
	} else if p.flits == 0 {
		delete(s.open, name)
	}
	return nil
}
