package switches

import (
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// runOutOfPhase has each input feed the output of its own number without a pause. A stall puts output 0 out of step
// and leaves it a backlog, so the one packet from input 0 to output 1 never finds both ports free.
func runOutOfPhase(plant func(*switchTwin)) error {
	const flits, stallEnds, crossesAt, cycles = 8, 163, 400, 12_000
	const text = "switch = {pipelined = true, ports = 2, buffer = 128}\ntraffic = [{message = 8}]"
	instance := must.Get(unit.For(must.Get(scenario.Parse("test", text))))
	model := instance.NewModel()
	twin := model.Twin.(*switchTwin)
	plant(twin)
	var owed [2]uint16
	for now := range cycles {
		in, out := make(pins.Frame, instance.Inputs.Words()), make(pins.Frame, instance.Outputs.Words())
		in[instance.Inputs.Find("enable").Word] = 1
		in[twin.In.Valid.Word] = 0b11
		for port := range 2 {
			h := hwmodel.Header{Length: flits, Destination: uint32(port)}
			if now == crossesAt {
				h.Destination = 1
			}
			twin.In.Ports[port].Header.Put(in, twin.Format.Pack(&h))
			if owed[port] > 0 && (port == 1 || now >= stallEnds) {
				twin.Out.AddCredit(in, link.Credit{Port: uint8(port), Flits: flits})
				owed[port] -= flits
			}
		}
		if now%flits == 0 {
			in[twin.In.Head.Word] = 0b11
		}
		if err := model.Step(in, out); err != nil {
			return err
		}
		for port := range 2 {
			owed[port] += flits * uint16(out[twin.Out.Head.Word]>>port&1)
		}
	}
	return nil
}

func TestTheScoreboardCatchesAPipelineWithoutItsGuard(t *testing.T) {
	if err := runOutOfPhase(func(*switchTwin) {}); err != nil {
		t.Fatalf("before the fault: %v", err)
	}
	err := runOutOfPhase(func(t *switchTwin) {
		unguarded := t.SwitchConfig // the single-cycle switch keeps every other promise
		unguarded.Pipelined = false
		t.core = hwmodel.NewSwitch(&unguarded, &t.payloads.pool)
	})
	if err == nil || !strings.Contains(err.Error(), "input 0 starves") {
		t.Errorf("got %v, want input 0 to starve", err)
	}
}
