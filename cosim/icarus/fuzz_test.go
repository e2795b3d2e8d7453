package icarus

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/internal/tool"
)

// Whatever the simulator prints, a cycle counts only with a whole answer, and with the value that this has.
func FuzzAnswers(f *testing.F) {
	spec := &pins.Spec{}
	spec.Inputs.Add(pins.Pin{Name: "rst", Count: 1, Bits: 1})
	spec.Outputs.Add(pins.Pin{Name: "value", Count: 1, Bits: 4})
	cycle := func(bits string) string {
		return answerMark + strings.Repeat("z", 124) + bits + "\n" + answerMark + "passed\n"
	}
	f.Add(cycle("0101") + "chatter" + cycle("1111"))
	f.Add(cycle("01x1") + cycle("0000"))
	f.Add(cycle("0001") + "ERROR: rtl/a.sv:3: planted\n" + cycle("0000"))
	f.Add(answerMark + "00\n")
	f.Add(cycle("0021") + cycle("0000"))
	const outputs, passed = `[^\w\n]*[01xz]{124}([01]{4})\W*\n`, `[^\w\n]*passed\W*\n`
	whole := regexp.MustCompile(answerMark + outputs + `(?s:.*?)` + answerMark + passed)
	f.Fuzz(func(t *testing.T, printed string) {
		s := &session{
			Queue: cosim.NewQueue(), spec: spec, requests: discard{io.Discard},
			answers: bufio.NewReader(strings.NewReader(printed)),
			process: tool.NewSimulator(t.Context(), time.Hour, "/unstarted"),
		}
		outputs := spec.Outputs.Frames(2)
		s.Queue <- spec.Inputs.Frames(2)
		cycles, err := s.Receive(t.Context(), outputs)
		if err != nil {
			return
		}
		answers := whole.FindAllStringSubmatch(printed, 2)
		if cycles != 2 || len(answers) != 2 {
			t.Fatalf("%d cycles pass, with %d whole answers", cycles, len(answers))
		}
		for i, answer := range answers {
			if got := fmt.Sprintf("%04b", outputs.At(i)[0]); got != answer[1] {
				t.Errorf("cycle %d: %s is read as %s", i, answer[1], got)
			}
		}
	})
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }
