package regmap_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hwsim/cosim/regmap"
	"hwsim/internal/must"
)

var update = flag.Bool("update", false, "write the manual's table anew")

func TestTheManualHasTheTable(t *testing.T) {
	const page = "../../docs/registers.md"
	table := regexp.MustCompile(`(?m)(^\|.*\n)+`)
	text := string(must.Get(os.ReadFile(page)))
	if *update {
		must.Succeed(os.WriteFile(page, []byte(table.ReplaceAllLiteralString(text, regmap.Table())), 0o666))
	} else if table.FindString(text) != regmap.Table() {
		t.Errorf("%s does not have the declared registers; run `make vectors`", page)
	}
}

var largest = regmap.Sizes{Ports: 64, Lanes: 16, Rules: 4096, Buffer: 65536, AddrBits: 20, ViaBits: 16, CounterBits: 32}

func TestRegistersHaveRoomAndDoNotOverlap(t *testing.T) {
	var next uint32
	for _, r := range regmap.All {
		count, width := r.Count(largest), r.Width(largest)
		if count == 0 || width == 0 && r.Bits != "0" || width > 8*regmap.IndexStride {
			t.Errorf("%s: %d registers of %d bits", r.Name, count, width)
		}
		if r.Address(0) < next {
			t.Errorf("%s begins at %#x, and the one before ends at %#x", r.Name, r.Address(0), next)
		}
		next = r.Address(count)
	}
}

// A compiler works out every macro of the header.
func TestTheHeaderHasTheDeclaredAddresses(t *testing.T) {
	program := regmap.Header() + regmap.Header()
	holds := func(format string, args ...any) {
		program += fmt.Sprintf("static_assert(%s, \"\");\n", fmt.Sprintf(format, args...))
	}
	for _, r := range regmap.All {
		macro, last := "HWSIM_"+strings.ToUpper(r.Name), r.Count(largest)-1
		for _, f := range r.Fields {
			holds("%s_%s_MASK >> %[1]s_%[2]s_LOW == %d", macro, strings.ToUpper(f.Name), 1<<f.Bits-1)
		}
		if r.Each != "" {
			macro += fmt.Sprintf("(%d + 1)", last-1)
		}
		holds("%s == %d && HWSIM_HIGH_WORD(%[1]s) == %[2]d + 4", macro, r.Address(last))
		holds("HWSIM_BANK_OF(%s) == %d && HWSIM_INDEX_OF(%[1]s) == %[3]d", macro, r.Bank, r.Index+last)
	}
	source := filepath.Join(t.TempDir(), "header.cpp")
	must.Succeed(os.WriteFile(source, []byte(program), 0o666))
	messages, err := exec.CommandContext(t.Context(), "g++", "-fsyntax-only", "-Wall", "-Werror", source).CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, messages)
	}
}
