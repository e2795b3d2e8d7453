package export

import (
	"path/filepath"
	"strings"

	"hwsim/internal/outfile"
)

// spare makes sure that the files replace none in a folder but those of an earlier export.
func (s *Source) spare(folder string, files []File) error {
	var outputs []outfile.File
	for _, file := range files {
		kind := outfile.NewKind("export of this unit", s.start(strings.TrimPrefix(file.name, s.Name)))
		outputs = append(outputs, outfile.File{Flag: "export to", Path: filepath.Join(folder, file.name), Kind: kind})
	}
	return outfile.Check([]string{s.path}, outputs...)
}

// start returns a pattern for how a file begins that was exported with this end to its name.
func (s *Source) start(ending string) string {
	const model, memory = `// hwsim's golden model of `, `// A line for each cycle: `
	return map[string]string{
		"_tb.sv": `// Checks the module .* that hwsim recorded`, ".inputs.hex": memory, ".expected.hex": memory,
		".vcd":      `\$timescale 1ns \$end\n\$scope module \w+ \$end\n\$var wire 1 c clk `,
		".csv":      `cycle,rst,enable,.*,` + s.Outputs[len(s.Outputs)-1].Name + `(\[\d+\])?\n0,`,
		".pcapng":   `(?s:.{0,64})hwsim`,
		"_model.sv": model, "_model.h": model, "_model.c": "// Starts `hwsim serve`",
	}[ending]
}
