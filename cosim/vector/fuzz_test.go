package vector_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/vector"
	"hwsim/internal/inputtest"
)

// addShipped adds the header and first rows of a vector of each unit.
func addShipped(f *testing.F) {
	folders, _ := filepath.Glob("../../vectors/*")
	for _, folder := range folders {
		if files, _ := filepath.Glob(folder + "/*.hwv"); files != nil {
			text, _ := os.ReadFile(files[0])
			start, _, _ := strings.Cut(string(text), "\n6 ")
			ofScenario := func(line string) bool { return strings.HasPrefix(line, "scenario") }
			lines := slices.DeleteFunc(slices.Collect(strings.Lines(start)), ofScenario)
			f.Add(strings.Join(lines, "") + "\nend 6 0123456789abcdef\n")
		}
	}
}

// readSome returns a vector's header and its first cycles, whether or not the file is sound.
func readSome(text string) (h *vector.Header, inputs, outputs pins.Frames, err error) {
	r, err := vector.NewReader("v.hwv", strings.NewReader(text))
	if err != nil {
		return nil, inputs, outputs, err
	}
	inputs, outputs = r.Inputs.Frames(16), r.Outputs.Frames(16)
	cycles, err := r.Read(inputs, outputs, nil)
	if err == io.EOF {
		err = nil
	}
	return &r.Header, inputs.Slice(0, cycles), outputs.Slice(0, cycles), err
}

func FuzzReader(f *testing.F) {
	addShipped(f)
	f.Add("\ufeffhwsim-vector 1\r\n# so\r\nunit u\nrevision 1\n" +
		"input v 1x2\ninput a 2x70 when v x:6 y:64\noutput b 1x1\nscenario seed = 7\n" +
		"cycle v a | b\n0\t1 3F0000000000000001;000000000000000000 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		inputtest.Within(t, 128, func() {
			h, inputs, outputs, err := readSome(text)
			inputtest.Refused(t, err)
			if h == nil || inputs.Len() == 0 || inputs.Len() == 16 {
				return
			}
			var written bytes.Buffer
			if w := vector.NewWriter(&written, h); w.Write(inputs, outputs) != nil || w.Close() != nil {
				t.Fatal("it cannot be written")
			}
			again, in, out, err := readSome(written.String())
			sameRows := slices.Equal(in.Words, inputs.Words) && slices.Equal(out.Words, outputs.Words)
			if err != nil || !reflect.DeepEqual(again.Spec, h.Spec) || !sameRows {
				t.Fatalf("written out, it is another vector: %v\n%s", err, &written)
			}
			r, _ := vector.NewReader("v.hwv", &written)
			if err := r.Show(t.Context(), io.Discard, 0, 0); err != nil {
				t.Fatal(err)
			}
		})
	})
}

// The model gets a vector's parameters and inputs before the checksum can tell that they were altered.
func FuzzAlteredVectors(f *testing.F) {
	addShipped(f)
	f.Fuzz(func(t *testing.T, text string) {
		inputtest.Within(t, 512, func() {
			if _, err := (cosim.Checker{}).Vector(t.Context(), "v.hwv", strings.NewReader(text)); !inputtest.Refused(t, err) {
				t.Fatal("it passed with a checksum that was made up")
			}
		})
	})
}
