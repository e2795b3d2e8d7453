package fabric_test

import (
	"fmt"
	"testing"
)

func TestTheEngineAgreesWithThePlainFabricUnderDCQCNAndNSCC(t *testing.T) {
	const traffic = " [[traffic]] load=0.3 sizes=[2, 9, 70] [[traffic]] load=0.3 message=40 destinations=1"
	for _, protocol := range []string{
		"nic.protocol='dcqcn' nic.dcqcn.queue=6 nic.dcqcn.period=80",
		"nic.protocol='nscc' nic.nscc.round_trip=60",
	} {
		for _, network := range []string{
			"switch.ports=5 nic.slots=2",
			"network.topology='fattree' network.k=3 network.link_latency=7",
			"network.topology='fattree' network.k=2 switch.pipelined=true",
			"network.topology='fattree' network.k=2 nic.isolation='justitia' nic.justitia.token_bytes=512 " +
				"nic.justitia.chunk_bytes=128",
			"network.topology='dragonfly' network.p=1 network.a=2 network.h=1 network.routing='ugal'",
			"network.topology='torus' network.k=4",
		} {
			text := fmt.Sprint("warmup=0 cycles=3000 nic.packet=4 ", protocol, " ", network, traffic)
			if messages := compareWithPlain(t, text); messages < 20 {
				t.Errorf("only %d messages were delivered: %s", messages, text)
			}
		}
	}
}
