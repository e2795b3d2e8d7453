package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"hwsim/cosim/export"
	"hwsim/fault"
	"hwsim/verify/regress"
)

type exportFlags struct {
	*common
	bench, vcd, csv, pcapng, dpi bool
	out, name, dut               string
	overrides                    []string
}

func exportCommand(shared *common) *cobra.Command {
	f := exportFlags{common: shared}
	command := &cobra.Command{
		Use:   "export (FILE.hwv | SCENARIO | --dut DESIGN [SCENARIO | FILE.hwr])",
		Short: "Write a vector, or the golden model, for other tools",
		Long: `Write a vector, or the golden model, for other tools.
With no format named, it writes all that suit the unit but --dpi.
With --dut, it writes a bench for a stream design, which checks its packets without hwsim.`,
		Example: `  hwsim export builtin:switch/small.hwv -o small
  hwsim export examples/speculative.toml --pcapng --set cycles=2000
  hwsim export examples/designs/arbiter.toml --dpi
  hwsim export --dut examples/designs/my_switch.toml`,
		Args: func(command *cobra.Command, args []string) error {
			if f.dut != "" {
				return cobra.MaximumNArgs(1)(command, args)
			}
			return cobra.ExactArgs(1)(command, args)
		},
		ValidArgsFunction: inOrder(files("hwv", "hwr", "toml")),
		RunE: func(command *cobra.Command, args []string) error {
			return f.export(command.Context(), strings.Join(args, ""))
		},
	}
	flags := command.Flags()
	flags.BoolVar(&f.bench, "bench", false, "files for $readmemh, and a Verilog test bench that checks against them")
	flags.BoolVar(&f.vcd, "vcd", false, "a waveform")
	flags.BoolVar(&f.csv, "csv", false, "a table with a row for each cycle")
	flags.BoolVar(&f.pcapng, "pcapng", false, "a capture of the packets on the unit's links")
	flags.BoolVar(&f.dpi, "dpi", false, "the golden model, as a SystemVerilog package, C functions and a Python module")
	flags.StringVar(&f.dut, "dut", "", "write a bench for the stream design that this design `file` describes")
	complete(command, "dut", files("toml"))
	for _, format := range []string{"vcd", "csv", "pcapng", "dpi"} {
		command.MarkFlagsMutuallyExclusive("dut", format)
	}
	addOut(command, &f.out, "the `folder` for the files")
	flags.StringVar(&f.name, "name", "",
		"the `word` that begins the names of files, modules and functions (default: the source's)")
	addSet(command, &f.overrides)
	return command
}

func (f *exportFlags) export(ctx context.Context, path string) error {
	if f.dut != "" {
		source, bench, err := export.OpenDesign(ctx, f.dut, path, f.overrides)
		if err != nil {
			return err
		}
		return f.write(ctx, source, bench)
	}
	source, err := export.Open(ctx, path, f.overrides, regress.OpenVector)
	if err != nil {
		return err
	}
	if !f.bench && !f.vcd && !f.csv && !f.pcapng && !f.dpi {
		f.bench, f.vcd, f.csv, f.pcapng = true, true, true, source.HasLinks()
	}
	program, _ := os.Executable() // without it, the exported code looks on the PATH
	var formats []export.Format
	add := func(wanted bool, format export.Format) {
		if wanted {
			formats = append(formats, format)
		}
	}
	add(f.bench, export.Bench)
	add(f.vcd, export.VCD)
	add(f.csv, export.CSV)
	add(f.pcapng, export.Capture)
	add(f.dpi, export.DPI(program))
	return f.write(ctx, source, formats...)
}

func (f *exportFlags) write(ctx context.Context, source *export.Source, formats ...export.Format) error {
	if f.name != "" {
		source.Name = f.name
	}
	files, err := source.Write(ctx, f.out, formats...)
	if err != nil {
		return err
	}
	if f.json {
		return printJSON(map[string]any{"unit": source.Unit, "files": files})
	}
	for _, file := range files {
		fmt.Fprintln(os.Stderr, "Wrote", file)
	}
	return nil
}

// serveCommand is what the code from export --dpi starts.
func serveCommand(*common) *cobra.Command {
	return &cobra.Command{
		Use: "serve UNIT LAYOUT [PARAMETER=VALUE...]", Hidden: true,
		RunE: func(_ *cobra.Command, args []string) error {
			return verdict(fault.KindOf(export.Serve(args, os.Stdin, os.Stdout)))
		},
	}
}
