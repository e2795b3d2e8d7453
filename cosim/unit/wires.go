package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// wires plays the far ends of a unit's links: it streams packets in and returns
// credits, and checks what streams out.
type wires struct {
	linkFormat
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
		linkFormat: *format, in: in, out: out, tags: tags, socket: socket,
		inputs: linkLaw{Link: *link, side: "input"}, outputs: linkLaw{Link: *link, side: "output"},
	}
}

func (w *wires) start(port int, p *hwmodel.Packet) { w.starting[port], w.heads = p, w.heads|bit(port) }

func (w *wires) Credit(port, lane, flits int) {
	w.owed = append(w.owed, credit{uint8(port), uint8(lane), uint16(flits)})
}

// drive puts this cycle's flits and credits on the pins, and returns the ports whose packet ends.
func (w *wires) drive(cycle int64, f pins.Frame) uint64 {
	w.cycle = cycle
	valid := w.heads | w.inputs.midPacket
	f[w.in.valid.Word], f[w.in.head.Word] = valid, w.heads
	for port := range members(w.heads) {
		p, link := w.starting[port], &w.in.ports[port]
		link.tag.Put(f, p.Tag)
		w.entering[port] = payloadOf(w.tags, &p.Header, p.Tag)
		w.inputs.charge(port, &p.Header)
		link.header.Put(f, w.pack(&p.Header))
	}
	for port := range members(valid) {
		flit := &w.entering[port]
		flit.put(f, w.in.ports[port].data)
		flit.offset++
		w.inputs.flit(port)
	}
	clear(w.out.credit.Of(f))
	for _, c := range w.owed {
		w.out.addCredit(f, c)
	}
	w.heads, w.returned, w.owed = 0, w.owed, w.returned[:0]
	return valid &^ w.inputs.midPacket
}

// identifier finds the fabric's account of a packet that leaves a unit.
type identifier interface {
	identify(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error)
}

// observe passes on the unit's credits, and each packet that begins.
func (w *wires) observe(f pins.Frame, unit identifier) error {
	valid, heads := f[w.out.valid.Word], f[w.out.head.Word]
	if err := w.outputs.framing(valid, heads); err != nil {
		return err
	}
	for ; heads != 0; heads &= heads - 1 {
		if err := w.pass(lowest(heads), f, unit); err != nil {
			return err
		}
	}
	for ; valid != 0; valid &= valid - 1 {
		port := lowest(valid)
		if !w.leaving[port].isIn(f, w.out.ports[port].data) {
			return w.outputs.breach(port, "sends a flit whose payload is corrupted")
		}
		w.leaving[port].offset++
		w.outputs.flit(port)
	}
	for _, c := range w.returned {
		w.outputs.owed[c.lane&15][c.port&63] -= int32(c.flits)
	}
	for c := range w.in.credits(f) {
		if err := w.inputs.repay(c); err != nil {
			return err
		}
		w.settled[c.lane&15][c.port&63] = w.cycle
		w.socket.Repay(int(c.port), int(c.lane), int(c.flits))
	}
	return w.checkLeaks()
}

// pass hands the fabric the packet that begins at an output.
func (w *wires) pass(port int, f pins.Frame, unit identifier) error {
	h, link := &w.header, &w.out.ports[port&63]
	tag := link.tag.Get(f)
	w.unpack(link.header.Get(f), h)
	if err := w.outputs.start(port, h); err != nil {
		return err
	} else if !w.socket.Linked(port) {
		return w.outputs.breach(port, "sends a packet, and has no link")
	}
	w.leaving[port&63] = payloadOf(w.tags, h, tag)
	p, err := unit.identify(port, h, tag)
	if err == nil {
		p.Header, p.Tag = *h, tag
		w.socket.Send(port, p)
	}
	return err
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
