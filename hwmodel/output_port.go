package hwmodel

// laneCredits counts one lane's credits at all outputs: it is the twin of that
// slice through every rtl/output_port.sv.
type laneCredits struct {
	ready   uint64 // the outputs with credits for the largest packet
	lane    uint8
	credits [MaxPorts]int32
}

func newLaneCredits(lane int, config SwitchConfig) laneCredits {
	l := laneCredits{lane: uint8(lane)}
	for out := range config.Ports {
		l.add(out, config.Buffer, config.MaxPacket)
	}
	return l
}

func (l *laneCredits) add(out, flits, maxPacket int) {
	credits := l.credits[out&63] + int32(flits)
	l.credits[out&63] = credits
	if int(credits) >= maxPacket {
		l.ready |= bit(out)
	} else {
		l.ready &^= bit(out)
	}
}
