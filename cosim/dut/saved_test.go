package dut

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hwsim/internal/inputtest"
)

func TestDesignFilesAsPeopleSaveThem(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "étude [1]")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	list, _ := utf16.String("// mine\r\n+define+FAST\r\n\r\n\"my rtl\\a.v\"\r\n")
	inputtest.Write(t, filepath.Join(folder, "my rtl", "a.v"), "")
	inputtest.Write(t, filepath.Join(folder, "files.f"), list)
	const clean = "top = 'a'\nfiles = 'my rtl/a.v'\ndefines = 'FAST'\n" +
		"pins = {grant = 'Gnt'}\nhold = {advance = 1}\nreverse = 'grant'\n"
	wide, _ := utf16.String(clean)
	for name, text := range map[string]string{
		"clean":     clean,
		"windows":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf16":     wide,
		"typed":     "TOP=' a '\n\nFiles=['files.f']\nReverse=['GRANT']\n[Pins]\n\tGrant='Gnt '\n[HOLD]\nAdvance=1",
		"long list": strings.Replace(clean, "'my rtl/a.v'", "[\n"+strings.Repeat("'my rtl\\*.v',\n", 600)+"]", 1),
	} {
		inputtest.Write(t, filepath.Join(folder, "d.toml"), text)
		d, err := Load(filepath.Join(folder, "d.toml"))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		const want = "a map[grant:[Gnt]] map[advance:1] [grant] [FAST] false\n"
		got := fmt.Sprintln(d.Top, d.Pins, d.Hold, d.Reverse, d.sources.defines, d.file.Has("axis"))
		if got != want || !reflect.DeepEqual(d.sources.files, []string{filepath.Join(folder, "my rtl", "a.v")}) {
			t.Errorf("%s: %s %s", name, got, d.sources.files)
		}
	}
}

func TestBadFileLists(t *testing.T) {
	folder := t.TempDir()
	inputtest.Write(t, filepath.Join(folder, "a.v"), "")
	inputtest.Write(t, filepath.Join(folder, "d.toml"), "top = 'a'\nfiles = 'list.f'")
	for i := range 20 {
		inputtest.Write(t, filepath.Join(folder, fmt.Sprint(i, ".f")), strings.Repeat(fmt.Sprint(" -f ", i+1, ".f"), 10))
	}
	inputtest.Write(t, filepath.Join(folder, "20.f"), "")
	for list, want := range map[string]string{
		"a.v -y":          "ends before the path of its last -y",
		"a.v\n-f list.f":  "list.f:2: file lists include each other",
		"a.v -f 0.f":      "limit of 15 within each other",
		"-f 8.f\nb.v":     "b.v does not exist", // after 10^12 lists, if each were read again
		"a.v +define+1=1": "want NAME or NAME=VALUE",
	} {
		inputtest.Write(t, filepath.Join(folder, "list.f"), list)
		_, err := Load(filepath.Join(folder, "d.toml"))
		if !inputtest.Refused(t, err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", list, err)
		}
	}
}

func TestParametersStayText(t *testing.T) {
	if got, err := spell("a); $system(b); //"); got != `"a); $system(b); //"` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	for _, text := range []string{`a"); $system("b`, "a\n`include", `a\`, "5", "-1", "0x1F", "2.5"} {
		if got, err := spell(text); err == nil {
			t.Errorf("got %s", got)
		}
	}
}
