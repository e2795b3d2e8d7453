package fpga_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"hwsim/cosim/fpga"
)

func TestAttachedBridgesAreFound(t *testing.T) {
	sys := fstest.MapFS{}
	for name, content := range map[string]string{
		"1-1/idVendor": "0403\n", "1-1/idProduct": "6015\n", "1-1/busnum": "1\n", "1-1/devnum": "5\n",
		"1-1/serial": "K00027\n", "1-1/product": "ULX3S\n", "1-1/1-1:1.0/ttyUSB2/uevent": "",
		"1-2/idVendor": "046d\n", "1-2/idProduct": "c077\n",
	} {
		sys["bus/usb/devices/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	const want = "[{0403:6015 K00027 ULX3S [/dev/ttyUSB2] [ulx3s] 1:5}]"
	if got := fmt.Sprint(fpga.Attached(sys, fpga.Known())); got != want {
		t.Errorf("found %s", got)
	}
}
