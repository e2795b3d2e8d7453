package scenario

import (
	"errors"
	"fmt"
	"strings"

	"hwsim/hwmodel"
)

// Protocol makes a congestion control from a scenario's keys. [AddTable] gives one keys of its own.
type Protocol struct {
	// Size, if set, gives the keys that were left out values that suit the network.
	Size func(*Scenario, Scale)
	// New returns the protocol, or says why the scenario cannot have it.
	New func(*Scenario, Scale) (hwmodel.Protocol, error)
}

// Protocols holds what nic.protocol may be. A program may add its own before it reads a scenario.
var Protocols = map[string]Protocol{
	"none":  {New: func(*Scenario, Scale) (hwmodel.Protocol, error) { return nil, nil }},
	"ecn":   {Size: sizeECN, New: newECN},
	"srp":   {Size: sizeSRP, New: newSRP},
	"dcqcn": {Size: sizeDCQCN, New: newDCQCN},
	"nscc":  {Size: sizeNSCC, New: newNSCC},
}

// protocolByUnit gives a unit that is a part of one protocol that protocol, whose keys then size it.
func (s *Scenario) protocolByUnit() {
	protocol := map[string]string{"dcqcn_rate": "dcqcn", "nscc_window": "nscc"}[s.Unit]
	if protocol != "" && !s.Given("nic.protocol") {
		s.NIC.Protocol = protocol
	}
}

// BadKey returns an error for Protocol.New that is reported where the user gave a key, such as "nic.srp.n_max".
func BadKey(key, format string, args ...any) error { return badKey{fmt.Errorf(format, args...), key} }

type badKey struct {
	error
	key string
}

// buildProtocol returns nil for none.
func (s *Scenario) buildProtocol(scale Scale) (hwmodel.Protocol, *keyError) {
	protocol, err := Protocols[s.NIC.Protocol].New(s, scale)
	if bad, ok := errors.AsType[badKey](err); ok {
		return nil, blame(bad.key, "%w", bad.error)
	}
	if err != nil {
		return nil, blame("nic.protocol", "%w", err)
	}
	return protocol, nil
}

// protocolName is for messages.
func (s *Scenario) protocolName() string { return strings.ToUpper(s.NIC.Protocol) }

// checkLateStart checks that software can keep the hardware's protocol idle until nic.protocol_start.
func (s *Scenario) checkLateStart() *keyError {
	const key = "nic.protocol_start"
	c := &s.config
	if c.ProtocolStart == 0 || c.NIC.Protocol == nil {
		return nil
	}
	needs := c.NIC.Needs()
	idleLevel := c.Switch.Buffer + c.Switch.OutputBuffer + c.Switch.Marking.Low
	switch {
	case needs.IdleUnmarked && c.IdleLevel() < idleLevel:
		const tooNarrow = "software holds marks back with a level of %d or more, and this switch's register ends at %d; " +
			"raise switch.buffer to a larger power of two"
		return blame(key, tooNarrow, idleLevel, c.IdleLevel())
	case needs.IdleUnmarked:
		return nil
	case needs.IdleBelow <= c.NIC.MaxPacket:
		return blame(key, "%s cannot start late: software has no way to keep it idle", s.protocolName())
	case c.RunsApplications():
		const applications = "phases, batches, several queue pairs, nic.profile or nic.isolation"
		return blame(key, "%s cannot start late with %s", s.protocolName(), applications)
	}
	return nil
}
