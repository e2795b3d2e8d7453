package unit

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// Stepper runs a unit for one cycle: it has drive fill in a zero frame of inputs,
// and returns the outputs, which must last until the next call.
type Stepper func(drive func(in pins.Frame)) (out pins.Frame, err error)

// adapter turns a fabric's packets into a unit's pins and back. It holds the
// unit to the invariants alone, so the unit may be RTL that differs from the model.
type adapter interface {
	Arrive(port int, p *hwmodel.Packet)
	Credit(port, lane, flits int)
	drive(cycle int64, in pins.Frame)
	observe(out pins.Frame) error
}

// ForPlace returns the instance at a place in a scenario's fabric.
func ForPlace(s *scenario.Scenario, place topology.Peer) (*Instance, error) {
	tapped := *s
	tapped.Tap, tapped.Unit = place.String(), s.UnitAt(place)
	return For(&tapped)
}

// Plug puts the instance at its place in a fabric, with step to run it. It
// returns the cycles that reset and loading the registers take before the fabric's cycle 0.
func (n *Instance) Plug(f *fabric.Fabric, config *fabric.Config, place topology.Peer, step Stepper) (lead int) {
	d := &device{step: step}
	d.run = enabled(func(in pins.Frame) { d.drive(d.cycle, in) })
	f.Plug(place, func(socket *fabric.Socket) fabric.Device {
		d.adapter, d.setup = n.newDevice(socket, config, place.Index)
		if buffers, ok := d.adapter.(fabric.Buffers); ok {
			return struct {
				*device
				fabric.Buffers
			}{d, buffers}
		}
		return d
	})
	return 1 + len(d.setup)
}

// device is a fabric.Device made of an adapter and a Stepper.
type device struct {
	adapter
	step  Stepper
	setup []func(in pins.Frame) // the cycles that follow reset
	cycle int64
	run   func(in pins.Frame) // drives that cycle
}

// enabled adds the clock enable to what drives a cycle.
func enabled(drive func(pins.Frame)) func(pins.Frame) {
	return func(in pins.Frame) { in[enableWord] = 1; drive(in) }
}

func (d *device) Cycle(cycle int64) error {
	if d.cycle = cycle; cycle == 0 {
		for _, drive := range append([]func(pins.Frame){func(in pins.Frame) { in[resetWord] = 1 }}, d.setup...) {
			if _, err := d.step(enabled(drive)); err != nil {
				return err
			}
		}
	}
	out, err := d.step(d.run)
	if err != nil {
		return err
	} else if err = d.observe(out); err != nil {
		return fmt.Errorf("an invariant is broken: %w", err)
	}
	return nil
}

// payload gives a message's flits. In a fabric they are a function of the message and the offset.
type payload struct {
	source uint32
	label  uint16
	offset uint32
	zero   bool // as for all but data packets
}

func payloadOf(tags *hwmodel.TagFormat, h *hwmodel.Header, tag uint64) payload {
	t := tags.Unpack(tag)
	return payload{h.Source, t.Label, t.Value, h.Kind != hwmodel.Data}
}

func (p payload) word(i, bits int) uint64 {
	if p.zero {
		return 0
	}
	return random.Mix(uint64(p.source)<<44^uint64(p.label)<<28^uint64(p.offset)*8+uint64(i)+0x9e3779b97f4a7c15) & hwmodel.Mask(min(bits-64*i, 64))
}

// put writes the flit to an element of a pin.
func (p payload) put(f pins.Frame, pin *pins.Pin, element int) {
	for i := 0; 64*i < pin.Bits; i++ {
		f.Put(pin.At(element)+64*i, min(pin.Bits-64*i, 64), p.word(i, pin.Bits))
	}
}

// isIn tells whether an element of a pin holds the flit.
func (p payload) isIn(f pins.Frame, pin *pins.Pin, element int) bool {
	for i := 0; 64*i < pin.Bits; i++ {
		if f.Get(pin.At(element)+64*i, min(pin.Bits-64*i, 64)) != p.word(i, pin.Bits) {
			return false
		}
	}
	return true
}

// wires plays the far ends of a unit's links: it streams packets in and returns
// credits, and checks what streams out.
type wires struct {
	*linkFormat
	in, out         *links
	tags            *hwmodel.TagFormat
	socket          *fabric.Socket
	inputs, outputs linkLaw

	starting          [hwmodel.MaxPorts]*hwmodel.Packet
	heads             uint64
	entering, leaving [hwmodel.MaxPorts]payload
	header            hwmodel.Header // that observe is looking at; as its own variable it would be allocated
	owed              []credit
	returned          []credit // in this cycle, to the unit

	cycle   int64
	held    [hwmodel.MaxLanes][hwmodel.MaxPorts]int32 // flits that the unit may keep credits for
	settled [hwmodel.MaxLanes][hwmodel.MaxPorts]int64 // when it last returned some, or kept no others
}

func newWires(link *hwmodel.Link, format *linkFormat, in, out *links, tags *hwmodel.TagFormat, socket *fabric.Socket) wires {
	return wires{
		linkFormat: format, in: in, out: out, tags: tags, socket: socket,
		inputs: linkLaw{Link: *link, side: "input"}, outputs: linkLaw{Link: *link, side: "output"},
	}
}

func (w *wires) start(port int, p *hwmodel.Packet) { w.starting[port], w.heads = p, w.heads|bit(port) }

func (w *wires) Credit(port, lane, flits int) {
	w.owed = append(w.owed, credit{uint8(port), uint8(lane), uint16(flits)})
}

// drive puts this cycle's flits and credits on the pins, and returns the ports whose packet ends.
func (w *wires) drive(cycle int64, f pins.Frame) (tails uint64) {
	w.cycle = cycle
	valid := w.heads | w.inputs.midPacket
	f[w.in.valid.Word], f[w.in.head.Word] = valid, w.heads
	for port := range members(w.heads) {
		p := w.starting[port]
		f.Put(w.in.header.At(port), w.in.header.Bits, w.pack(&p.Header))
		f.Put(w.in.tag.At(port), w.in.tag.Bits, p.Tag)
		w.entering[port] = payloadOf(w.tags, &p.Header, p.Tag)
		w.inputs.owed[p.Lane][port] += int32(p.Length)
		w.inputs.left[port] = p.Length
	}
	for port := range members(valid) {
		w.entering[port].put(f, &w.in.data, port)
		w.entering[port].offset++
		tails |= flag(w.inputs.flit(port)) << port
	}
	clear(w.out.credit.Of(f))
	for _, c := range w.owed {
		w.out.addCredit(f, c)
	}
	w.heads, w.returned, w.owed = 0, w.owed, w.returned[:0]
	return tails
}

// observe passes on the unit's credits, and each packet that begins. identify finds
// the fabric's account of one.
func (w *wires) observe(f pins.Frame, identify func(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error)) error {
	valid, heads := f[w.out.valid.Word], f[w.out.head.Word]
	if err := w.outputs.framing(valid, heads); err != nil {
		return err
	}
	for port := range members(heads) {
		h := &w.header
		w.unpack(w.out.header.Get(f, port), h)
		tag := w.out.tag.Get(f, port)
		if err := w.outputs.start(port, h); err != nil {
			return err
		} else if !w.socket.Linked(port) {
			return w.outputs.breach(port, "sends a packet, and has no link")
		}
		p, err := identify(port, h, tag)
		if err != nil {
			return err
		}
		p.Header, p.Tag, w.leaving[port] = *h, tag, payloadOf(w.tags, h, tag)
		w.socket.Send(port, p)
	}
	for port := range members(valid) {
		if !w.leaving[port].isIn(f, &w.out.data, port) {
			return w.outputs.breach(port, "sends a flit whose payload is corrupted")
		}
		w.leaving[port].offset++
		w.outputs.flit(port)
	}
	for _, c := range w.returned {
		w.outputs.owed[c.lane][c.port] -= int32(c.flits)
	}
	for c := range w.in.credits(f) {
		if err := w.inputs.repay(c); err != nil {
			return err
		}
		w.socket.Repay(int(c.port), int(c.lane), int(c.flits))
		w.settled[c.lane][c.port] = w.cycle
	}
	return w.checkLeaks()
}

// patience is the cycles for which a unit may leave something undone without cause.
const patience = 2000

// checkLeaks looks now and then for credits that the unit keeps for nothing.
func (w *wires) checkLeaks() error {
	const period = 128
	for lane := 0; w.cycle%period == 0 && lane < w.lanes; lane++ {
		for port := range w.in.data.Count {
			kept := w.inputs.owed[lane][port] - w.held[lane][port]
			if kept <= 0 || w.blocked() != 0 {
				w.settled[lane][port] = w.cycle
			} else if waited := w.cycle - w.settled[lane][port]; waited > int64(patience+w.lanes*w.inputs.Buffer) { // a NIC's replies may queue
				return w.inputs.breach(port, "has not had %d credits of lane %d back for %d cycles", kept, lane, waited)
			}
		}
	}
	return nil
}

// Blocked returns the outputs at which a lane lacks credits.
func (w *wires) Blocked(lane int) (outputs uint64) {
	for port := range w.out.data.Count {
		outputs |= flag(w.outputs.full(port, uint8(lane))) << port
	}
	return outputs
}

// blocked returns those at which any does.
func (w *wires) blocked() (outputs uint64) {
	for lane := range w.lanes {
		outputs |= w.Blocked(lane)
	}
	return outputs
}
