package directed_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hwsim/cosim/directed"
	"hwsim/internal/inputtest"
	"hwsim/scenario"
)

func write(t *testing.T, typed string) (string, error) {
	s, err := scenario.Load("../../examples/designs/arbiter.toml")
	if err != nil {
		t.Fatal(err)
	}
	path, vector := filepath.Join(t.TempDir(), "mon entrée.csv"), &strings.Builder{}
	inputtest.Write(t, path, typed)
	_, err = directed.Write(t.Context(), s, path, vector)
	return vector.String(), err
}

func TestTestsAsPeopleSaveThem(t *testing.T) {
	const clean = "request,advance\n6,1\n6,0\n"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	wide, _ := utf16.String(strings.ReplaceAll(clean, ",", "\t"))
	for _, typed := range []string{
		clean,
		wide,
		"Notes\r\nThe request test\r\n\r\nADVANCE ;Note; Request;\r\nTRUE;;6;\r\n;;;\r\n0;\"a;b\";0X06\r\n",
		"request[1],request[2],request,advance\n1,1,,1\n1,,6,\n",
	} {
		if got, err := write(t, typed); err != nil || !strings.Contains(got, "\n0 0 1 06 1 | 02\n1 0 1 06 0 | 04\nend 2 ") {
			t.Errorf("%q: %v\n%s", typed, err, got)
		}
	}
}

func TestNothingIsIgnored(t *testing.T) {
	for typed, want := range map[string]string{
		"request,,advance\n6,1,\n":  `:2: "1" is in column 2, which has no name`,
		"request,request[0]\n6,1\n": ":2: request is given as 0x6, and another column changes it to 0x7",
		"request,Request\n6,1\n":    ":1: two columns are named request",
		"6,1\nrequest,advance\n6,1": ":1: this row is above the header",
		"cycle\n100000001\n":        "want 0 to 100000000",
	} {
		if _, err := write(t, typed); !inputtest.Refused(t, err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", typed, err)
		}
	}
}
