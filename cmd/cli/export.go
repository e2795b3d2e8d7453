package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hwsim/cosim/export"
	"hwsim/fault"
	"hwsim/verify/regress"
)

type exportFlags struct {
	*common
	bench, vcd, csv, pcapng, dpi bool
	out, name                    string
	overrides                    []string
}

func exportCommand(shared *common) *cobra.Command {
	f := exportFlags{common: shared}
	command := &cobra.Command{
		Use:   "export (FILE.hwv | SCENARIO)",
		Short: "Write a vector, or the golden model, for other tools",
		Long: `Write a vector, or the golden model, for other tools.
With no format named, it writes all that suit the unit but --dpi.`,
		Example: `  hwsim export builtin:switch/small.hwv -o small
  hwsim export examples/speculative.toml --pcapng --set cycles=2000
  hwsim export examples/designs/arbiter.toml --dpi`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: inOrder(files("hwv", "toml")),
		RunE:              func(command *cobra.Command, args []string) error { return f.export(command.Context(), args[0]) },
	}
	flags := command.Flags()
	flags.BoolVar(&f.bench, "bench", false, "files for $readmemh, and a Verilog test bench that checks against them")
	flags.BoolVar(&f.vcd, "vcd", false, "a waveform")
	flags.BoolVar(&f.csv, "csv", false, "a table with a row for each cycle")
	flags.BoolVar(&f.pcapng, "pcapng", false, "a capture of the packets on the unit's links")
	flags.BoolVar(&f.dpi, "dpi", false, "the golden model, as a SystemVerilog package, C functions and a Python module")
	addOut(command, &f.out, "the `folder` for the files")
	flags.StringVar(&f.name, "name", "",
		"the `word` that begins the names of files, modules and functions (default: the source's)")
	addSet(command, &f.overrides)
	return command
}

func (f *exportFlags) export(ctx context.Context, path string) error {
	source, err := export.Open(ctx, path, f.overrides, regress.OpenVector)
	if err != nil {
		return err
	}
	if f.name != "" {
		source.Name = f.name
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
