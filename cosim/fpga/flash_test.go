package fpga_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"hwsim/cosim/fpga"
	"hwsim/internal/must"
)

// A stand-in for openFPGALoader prints its arguments and what it is told to, and ends well as the real one does.
func TestTheLoaderGetsTheRightBoardAndIsNotTakenAtItsStatus(t *testing.T) {
	folder, sys := t.TempDir(), fstest.MapFS{}
	bitstream := filepath.Join(folder, "Fail.bin")
	must.Succeed(os.WriteFile(bitstream, append([]byte{0x7e, 0xaa, 0x99, 0x7e}, make([]byte, 104086)...), 0o666))
	const loader = "#!/bin/sh\necho \"$*\"; echo \"$SAYS\" >&2\n"
	must.Succeed(os.WriteFile(filepath.Join(folder, "openFPGALoader"), []byte(loader), 0o777))
	t.Setenv("PATH", folder)
	for i, serial := range []string{"FIRST", "SECOND"} {
		for name, content := range map[string]string{
			"idVendor": "0403", "idProduct": "6010", "serial": serial, "busnum": "3", "devnum": fmt.Sprint(7 + i),
		} {
			sys[fmt.Sprintf("bus/usb/devices/3-%d/%s", i, name)] = &fstest.MapFile{Data: []byte(content + "\n")}
		}
	}
	for _, c := range []struct {
		serial, says, want string
		flashOnly          bool
	}{
		{"SECOND", "Wait for CDONE DONE", "--write-flash --verify --busdev-num=3:8\nWait for CDONE DONE\n<nil>", true},
		{"FIRST", "", "--write-sram --busdev-num=3:7\n\n<nil>", false},
		{"", "", "pick one with --serial (see `hwsim board list`)", true},
		{"THIRD", "", "leave out --serial", true},
		{"FIRST", "Verification failed at 256", "could not program icebreaker: Verification failed at 256", true},
		{"FIRST", "Wait for CDONE FAIL", "could not program icebreaker: Wait for CDONE FAIL", true},
		{"FIRST", "isc_done 0 isc_ena 0 init 1 done 0", "icebreaker: isc_done 0 isc_ena 0 init 1 done 0", false},
		{"FIRST", "isc_done 0 isc_ena 0 init 1 done 1", "done 1\n<nil>", false},
		{"FIRST", "Error: block protection is set\nDone", "icebreaker: Error: block protection is set", true},
		{"FIRST", "Writing: 50%\rFail\r", "could not program icebreaker: Fail", true},
		{"FIRST", "Failed to read flash", "could not program icebreaker: Failed to read flash", true},
	} {
		t.Setenv("SAYS", c.says)
		b, log := must.Get(fpga.FindBoard("icebreaker")), &strings.Builder{}
		b.FlashOnly = c.flashOnly
		err := b.Flash(t.Context(), fpga.Loading{Bitstream: bitstream, Serial: c.serial, Sys: sys, Log: log})
		if got := fmt.Sprintf("%s%v", log, err); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want it to end in %q", got, c.want)
		}
	}
}
