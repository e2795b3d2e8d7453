package fpga

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hwsim/boards"
	"hwsim/internal/inputtest"
)

func TestBoardFilesAsPeopleSaveThem(t *testing.T) {
	want, err := FindBoard("hx8k")
	if err != nil {
		t.Fatal(err)
	}
	clean, _ := boards.Files.ReadFile("hx8k.toml")
	typed := strings.NewReplacer(
		`"hx8k.pcf"`, `'my pins\hx8k.pcf'`,
		`family = "ice40"`, ` FAMILY=" iCE40"`,
		`"hx8k"`, `"HX8K "`,
		"flash_only", "Flash-Only",
	).Replace(string(clean))
	for _, encoder := range []interface{ String(string) (string, error) }{
		unicode.UTF8BOM.NewEncoder(), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(),
	} {
		folder := filepath.Join(t.TempDir(), "étude 1")
		for name, text := range map[string]string{"my board.toml": typed, "my pins/hx8k.pcf": string(want.pins)} {
			text, _ = encoder.String(strings.ReplaceAll(text, "\n", "\r\n"))
			inputtest.Write(t, filepath.Join(folder, name), text)
		}
		got, err := FindBoard(filepath.Join(folder, "my board.toml"))
		if err != nil {
			t.Fatal(err)
		}
		got.Name, got.Constraints = want.Name, want.Constraints
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}
