package fabric_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheEngineAgreesWithThePlainFabricOnGridsAndDamage(t *testing.T) {
	row := 0
	for _, network := range []string{
		"topology='torus' k=5", "topology='torus' k=4 p=2 failed=0.1", "topology='mesh' k=3 dims=3",
		"topology='clos' radix=4 levels=3 failed=0.07", "topology='clos' oversubscription=2",
		"topology='dragonfly' p=1 failed=0.1",
	} {
		for routing := range strings.FieldsSeq("minimal ecmp adaptive valiant ugal") {
			row++
			text := fmt.Sprintf("warmup=0 cycles=1200 switch.buffer=64 switch.speedup=%d nic.packet=8 nic.protocol='%s' "+
				"[[traffic]] load=0.7 message=70 [network] routing='%s' link_latency=%d %s",
				1+row%2, []string{"none", "ecn", "srp"}[row%3], routing, 1+row%4, network)
			if compareWithPlain(t, text) == 0 {
				t.Errorf("no message was delivered: %s", text)
			}
		}
	}
}
