package nic

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/transport"
	"hwsim/hwmodel"
)

// transportParams lists those of DCQCN or NSCC. A NIC with another protocol leaves them out.
func transportParams(protocol hwmodel.Protocol) []pins.Param {
	switch p := protocol.(type) {
	case hwmodel.DCQCN:
		return append(transport.RateParams("Dcqcn", p.RateRules), unit.Params("DcqcnNoticePeriod", p.NoticePeriod)...)
	case hwmodel.NSCC:
		return append(transport.WindowParams("Nscc", p.WindowRules), unit.Params("NsccEntropyBits", p.EntropyBits)...)
	}
	return nil
}

func (p *nicPins) readDCQCN(d *unit.Declaration) hwmodel.DCQCN {
	return hwmodel.DCQCN{
		RateRules:    transport.ReadRate(d, "Dcqcn"),
		NoticePeriod: d.Number("DcqcnNoticePeriod", 0, 1e9),
		Flows:        p.Slots,
	}
}

func (p *nicPins) readNSCC(d *unit.Declaration) hwmodel.NSCC {
	return hwmodel.NSCC{
		WindowRules: transport.ReadWindow(d, "Nscc", p.MaxPacket),
		EntropyBits: d.Number("NsccEntropyBits", 0, p.Format.ViaBits),
	}
}

// transportCorners adds those of DCQCN and NSCC.
func (t *nicTwin) transportCorners(c *unit.Coverage) {
	dcqcn, isDCQCN := t.Protocol.(hwmodel.DCQCN)
	nscc, isNSCC := t.Protocol.(hwmodel.NSCC)
	add := func(applies bool, name string, test func() bool) {
		c.When(name, func() bool { return applies && test() })
		c.OnlyIf(applies, name)
	}
	anyFlow := func(test func(*hwmodel.Slot, hwmodel.Limit) bool) bool {
		for s, limit := range t.core.Limits() {
			if test(s, limit) {
				return true
			}
		}
		return false
	}
	newMessageWaits := func() bool {
		return t.takes && anyFlow(func(s *hwmodel.Slot, _ hwmodel.Limit) bool {
			return int(s.Number) == t.place && s.Offset == 0 && s.SendAt > t.now
		})
	}
	hearsReply := func() bool { return c.Now.In(&t.In.Head) != 0 && t.incoming.Kind != hwmodel.Data }
	repliesAsItSends := func() bool {
		return hearsReply() && t.issues(hwmodel.Data) && t.asking.header.Destination == t.incoming.Source
	}

	add(isDCQCN && dcqcn.NoticePeriod > 1, "notice withheld", func() bool {
		if !t.writing || t.inputs.MidPacket != 0 || !t.incoming.Mark {
			return false
		}
		return t.creditsDue[len(t.creditsDue)-1].Flits == t.incoming.Length // a reply would keep one
	})
	add(isDCQCN, "flow at its least rate", func() bool {
		least := float64(dcqcn.LeastRate) / hwmodel.LineRate
		return anyFlow(func(_ *hwmodel.Slot, limit hwmodel.Limit) bool { return limit.Rate == least })
	})
	add(isDCQCN, "new message waits out a gap", newMessageWaits)
	add(isDCQCN, "notice as its flow sends", func() bool { return repliesAsItSends() && t.incoming.Mark })

	add(isNSCC, "new message finds its window full", newMessageWaits)
	add(isNSCC, "acknowledgement as its flow sends", repliesAsItSends)
	add(isNSCC, "acknowledgements back to back", func() bool {
		return hearsReply() && c.Last.In(&t.In.Head) != 0 && t.lastKind(c) == hwmodel.Ack
	})
	add(isNSCC && nscc.AckFlits > nscc.Packet, "acknowledgement of several packets", func() bool {
		return t.issues(hwmodel.Ack) && int(t.Tags.Value(t.asking.tag)>>nscc.EntropyBits) > nscc.Packet
	})
}

// lastKind returns that of the header that was on the link's inputs in the cycle before.
func (t *nicTwin) lastKind(c *unit.Coverage) hwmodel.Kind {
	var h hwmodel.Header
	t.Format.Unpack(c.Last.In(&t.In.Header), &h)
	return h.Kind
}
