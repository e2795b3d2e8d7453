package board

import (
	"strings"
	"testing"

	"hwsim/cosim/board/link"
)

// A hello that is accepted is said back the same, and gives sizes with which a check can work.
func FuzzHello(f *testing.F) {
	f.Add((&Identity{
		Board: "my \"board\"\n.toml", Unit: "rr_arbiter", Revision: 1, Settings: "Ports=4",
		RTL: "0123abcd", Build: "4567cdef", Firmware: Firmware(),
		Plays: true, Soaks: true, ClockHz: 12e6, Slots: 4, SlotBytes: 256, InputBytes: 1, OutputBytes: 1,
	}).Hello())
	f.Add(`1 "" 0 0 0 0 0 0 0 0 1 1 17 1 1`)
	f.Add(`1 "" 0 0 0123abcd 4567cdef 0 0 0 0 1 1 999999999 1 1`)
	f.Add(`1 "" 0 0 0123abcd ../../ab 0 0 0 0 1 1 256 1 1`)
	f.Fuzz(func(t *testing.T, hello string) {
		identity, err := parseHello(hello)
		if err != nil {
			return
		}
		if again, err := parseHello(identity.Hello()); err != nil || again != identity {
			t.Errorf("%+v comes back as %+v, %v", identity, again, err)
		}
		b := &Board{Identity: identity, Link: &link.Link{Baud: 9600}}
		countsFit := b.checkpoint() >= 1 && b.cyclesPerFrame() >= 1 && b.cyclesPerFrame() <= maxCount
		if len(b.RTL) != 8 || strings.ContainsAny(b.Build, `/\`) || !countsFit {
			t.Errorf("RTL %q, %d cycles to a checkpoint and %d in a frame", b.RTL, b.checkpoint(), b.cyclesPerFrame())
		}
		if test, err := b.soakTest(); err == nil && (!b.Soaks || test.Instance.Settings() != b.Settings) {
			t.Errorf("%+v gets a soak test of %s", identity, test.Instance.Settings())
		}
	})
}
