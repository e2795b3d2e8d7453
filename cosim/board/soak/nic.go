package soak

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

func lanesOf(s sizes) *hwmodel.Lanes {
	return &hwmodel.Lanes{
		Count:       s.get("Lanes"),
		ClassStarts: uint16(s.get("ClassStarts")) | 1,
		Speculative: s.get("Speculative") == 1,
	}
}

// mirror is soak_mirror.sv.
func mirror(s sizes) Constraint {
	// NACKs come unpaid, so lane 0 must be for replies, which leave at once, and have room to spare.
	const unpaid = 3
	firstLossy := s.get("Lanes")
	if s.word("Protocol") == "srp" && s.get("Buffer") >= s.get("MaxPacket")+unpaid {
		firstLossy = lanesOf(s).Lossless()
	}
	in, out := s.Inputs.Find, s.Outputs.Find
	return Constraint{
		Module: "soak_mirror",
		Params: append(s.pass(linkParams...),
			param("Width", in("in_data").Bits), param("TagBits", in("in_tag").Bits), param("FirstLossy", firstLossy)),
		Drives:  []string{"address", "in_valid", "in_head", "in_header", "in_tag", "in_data", "out_credit"},
		Watches: []string{"out_valid", "out_head", "out_header", "out_tag", "out_data", "in_credit"},
		start: func() twin {
			return (&reflection{
				credits: credits{link: linkOf(s)}, firstLossy: firstLossy,
				outValid: out("out_valid"), outTag: out("out_tag"), outData: out("out_data"),
				inTag: in("in_tag"), inData: in("in_data"),
			}).drive
		},
	}
}

type reflection struct {
	credits
	firstLossy                               int
	outValid, outTag, outData, inTag, inData *pins.Pin
	dropping                                 bool
}

func (r *reflection) drive(k *knobs, out, next pins.Frame) {
	r.repay(k, next)
	passes := func(lane int) bool { return lane > 0 || r.firstLossy == r.lanes }
	for c := range r.returned.All(out) {
		if passes(int(c.Field)) {
			r.earn(0, int(c.Field), int(c.Value))
		}
	}
	if !r.dropping {
		next[r.inValid] = out[r.outValid.Word]
	}
	copy(r.inData.Of(next), r.outData.Of(out))
	if out[r.outHead] == 0 {
		return
	}
	sent := r.ports[0].outHeader.Get(out)
	lane := int(r.lane.get(sent))
	header := r.destination.with(sent, r.source.get(sent))
	header = r.source.with(header, r.destination.get(sent))
	harsh := k.is(hot) && k.noise&1 != 0
	r.dropping = harsh && lane >= r.firstLossy
	if r.dropping {
		header = r.kind.with(r.length.with(r.lane.with(header, 0), 1), uint64(hwmodel.Nack))
	} else if harsh && r.kind.get(sent) == uint64(hwmodel.Data) {
		header = r.mark.with(header, 1)
	}
	if r.dropping || !passes(lane) {
		r.earn(0, lane, int(r.length.get(sent)))
	}
	next[r.inValid], next[r.inHead], next[r.inTag.Word] = 1, 1, out[r.outTag.Word]
	r.ports[0].inHeader.Or(next, header)
}

// hosts is soak_hosts.sv.
func hosts(s sizes, nodes int) Constraint {
	in, lanes := s.Inputs.Find, lanesOf(s)
	valid, destination, flits, lane := in("post_valid"), in("post_destination"), in("post_flits"), in("post_lane")
	nic := hwmodel.NICConfig{Protocol: hwmodel.Twinned[s.word("Protocol")], Counting: s.get("Counting") == 1}
	firstLane, _ := lanes.Span(nic.ControlClasses())
	mostFlits := min(1<<flits.Bits-1, 4*s.get("ChunkPackets")*s.get("MaxPacket"))
	if s.get("Counting")+s.get("Ordered") == 0 {
		mostFlits = s.get("MaxPacket")
	}
	anyNode, anyLength, anyLane := below(nodes), below(mostFlits), below(lanes.Count-firstLane)
	requests := make([]struct{ destination, flits, lane pins.Window }, valid.Bits)
	for pair := range requests {
		r := &requests[pair]
		r.destination, r.flits, r.lane = destination.Windows(pair)[0], flits.Windows(pair)[0], lane.Windows(pair)[0]
	}
	drive := func(k *knobs, _, next pins.Frame) {
		next[valid.Word] = k.willing() & hwmodel.Mask(valid.Bits)
		for pair := range requests {
			noise, r := k.draw(pair), &requests[pair]
			r.destination.Or(next, anyNode.of(noise>>8))
			r.flits.Or(next, anyLength.of(noise>>32)+1)
			r.lane.Or(next, anyLane.of(noise>>4)+uint64(firstLane))
		}
	}
	return Constraint{
		Module: "soak_hosts",
		Params: append(s.pass("AddrBits", "FlitBits", "Lanes"),
			param("Pairs", valid.Bits), param("Nodes", nodes), param("MostFlits", mostFlits), param("FirstLane", firstLane)),
		Drives: []string{valid.Name, destination.Name, flits.Name, lane.Name},
		start:  func() twin { return drive },
	}
}
