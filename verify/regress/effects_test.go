package regress_test

import (
	"path/filepath"
	"strings"
	"testing"

	"hwsim/fault"
	"hwsim/internal/inputtest"
	"hwsim/verify/regress"
)

func TestAnAxisWithoutEffectIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "small.toml")
	inputtest.Write(t, file, "warmup = 0\ncycles = 10000\nswitch.ports = 2\n[[traffic]]\nmessage = 100\n")
	for _, c := range []struct{ settings, axes, refused string }{
		{"", "nic.srp.n_max=32,64", "nic.srp.n_max"},
		{"unit=nic", "nic.srp.n_max=32,64", "nic.srp.n_max"},
		{"unit=nic nic.protocol=srp", "nic.srp.n_max=32,64", ""},
		{"unit=nic", "nic.srp.n_max=32,64 nic.protocol=none,srp", ""},
		{"unit=rr_arbiter", "switch.ports=2,3 traffic.main.load=0.1,0.9", "traffic.main.load"},
		{"unit=rr_arbiter", "traffic.main.load=0.1", ""},
		{"unit=system", "stimulus.stalls=true,false", "stimulus.stalls"},
		{"", "traffic.main.stop=6000,7000", ""},
		{"", "seed=1,2", ""},
	} {
		_, err := regress.Fresh(t.Context(), file, strings.Fields(c.settings), strings.Fields(c.axes), 1)
		refused := fault.KindOf(err) == fault.BadInput && strings.HasPrefix(err.Error(), "--vary "+c.refused+":")
		if refused != (c.refused != "") || err != nil && !refused {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
