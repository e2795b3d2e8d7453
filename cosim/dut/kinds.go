package dut

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// listExtensions are those of file lists.
var listExtensions = []string{".f", ".flist", ".lst", ".vc"}

const readKinds = "Verilog, SystemVerilog, VHDL, file lists and FuseSoC cores"

// otherKinds are files that stand among a project's sources, but that hwsim does not read.
var otherKinds = []struct{ extensions, kind, instead string }{
	{".scala .bsv .fir .py", "the source of a generator", "name the Verilog that it makes"},
	{".xci .xcix .bd .qip .qsys .ip", "a vendor's IP core", "name the Verilog that it makes"},
	{".edf .edif .dcp .ngc .blif", "a netlist", "write it as Verilog"},
	{".xpr .qpf .qsf .tcl .do .yml .yaml .json .toml .mk", "a project file or script", "name its Verilog files"},
	{".xdc .sdc .pcf .lpf .ucf", "a file of constraints", "leave it out"},
	{".zip .gz .tgz .tar .xz", "an archive", "unpack it"},
}

// checkKind refuses a file that its name shows to be of another kind.
func checkKind(path string) error {
	for _, other := range otherKinds {
		if slices.Contains(strings.Fields(other.extensions), extensionOf(path)) {
			return fmt.Errorf("%s is %s, and hwsim reads only %s; %s",
				path, other.kind, readKinds, other.instead)
		}
	}
	return nil
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }
