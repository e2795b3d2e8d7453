package verilator

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/internal/tool"
)

// Whatever the simulator answers, a batch counts only if it says that it ran just those cycles and goes on.
func FuzzAnswers(f *testing.F) {
	f.Add([]byte("\x03\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00"), uint8(3))
	f.Add([]byte("0000\x00\x00\x00\x00"), uint8(0))
	f.Fuzz(func(t *testing.T, answers []byte, count uint8) {
		const slotBytes = 8 << 8
		s := &Session{
			ring: make([]byte, cosim.Batches*slotBytes), slotBytes: slotBytes,
			answers: bytes.NewReader(answers), process: tool.NewSimulator(t.Context(), time.Hour, "/unstarted"),
		}
		sound := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uint32(count)), 0)
		for err := error(nil); err == nil; answers = answers[min(len(answers), len(sound)):] {
			var cycles int
			cycles, err = s.Receive(t.Context(), pins.Bus{}.Frames(int(count)))
			if bytes.HasPrefix(answers, sound) != (err == nil) || cycles < 0 || cycles > int(count) {
				t.Fatalf("% x to %d cycles gives %d, %v", answers, count, cycles, err)
			}
		}
	})
}

// A port that is declared is found amid any other text, and no port has a width below 1.
func FuzzPorts(f *testing.F) {
	const header = "VL_IN8(&clk_i,0,0);\nVL_OUTW((&a__024b)[2],69,0,3);\n" +
		"VlUnpacked<VlUnpacked<CData/*7:0*/, 2>, 3> &__SYM__int;"
	f.Add(header, int16(7), uint8(8))
	f.Add("VL_IN(&a,0,1", int16(-7), uint8(8))
	f.Fuzz(func(t *testing.T, text string, low int16, bits uint8) {
		ports := parsePorts(fmt.Appendf(nil, "%s\nVL_OUT(&planted,%d,%d);\n", text, int(low)+int(bits), low))
		planted := func(p Port) bool { return p.Name == "planted" && p.Direction == "output" && p.Width() == int(bits)+1 }
		if !slices.ContainsFunc(ports, planted) {
			t.Errorf("found %+v", ports)
		}
		if i := slices.IndexFunc(ports, func(p Port) bool { return p.Bits < 1 }); i >= 0 {
			t.Errorf("found %+v", ports[i])
		}
	})
}
