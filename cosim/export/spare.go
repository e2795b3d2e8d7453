package export

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hwsim/internal/fault"
)

// spare makes sure that the files replace none in a folder but those of an earlier export.
func (s *Source) spare(folder string, files []File) error {
	const startBytes = 1 << 16 // more than any table's header
	for _, file := range files {
		path := filepath.Join(folder, file.name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		existing, err := os.Open(path)
		if err != nil {
			return err
		}
		start, err := io.ReadAll(io.LimitReader(existing, startBytes))
		if existing.Close(); err != nil {
			return err
		} else if !s.exported(strings.TrimPrefix(file.name, s.Name)).Match(start) {
			return fault.BadInput.Errorf("%s is not from an export of this unit, so nothing was written; move it, or give another --name or -o", path)
		}
	}
	return nil
}

// exported returns how a file begins that was exported with this end to its name.
func (s *Source) exported(ending string) *regexp.Regexp {
	const model, memory = `// hwsim's golden model of `, `// A line for each cycle: `
	return regexp.MustCompile(`^` + map[string]string{
		"_tb.sv": `// Checks the module .* that hwsim recorded`, ".inputs.hex": memory, ".expected.hex": memory,
		".vcd":      `\$timescale 1ns \$end\n\$scope module \w+ \$end\n\$var wire 1 c clk `,
		".csv":      `cycle,rst,enable,.*,` + s.Outputs[len(s.Outputs)-1].Name + `(\[\d+\])?\n0,`,
		".pcapng":   `(?s:.{0,64})hwsim`,
		"_model.sv": model, "_model.h": model, "_model.c": "// Starts `hwsim serve`",
	}[ending])
}
