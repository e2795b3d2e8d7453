package export

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"hwsim/cosim/axis"
	"hwsim/cosim/dut"
	"hwsim/cosim/hexrow"
	"hwsim/cosim/replay"
	"hwsim/fault"
	"hwsim/scenario"
)

// OpenDesign returns the bench of a stream design, and the Source that writes it. The stimulus is the replay at
// a path, or else is planned for the scenario there, which is an empty one if the path is "".
func OpenDesign(ctx context.Context, designFile, path string, overrides []string) (*Source, Format, error) {
	file, err := dut.Load(designFile)
	if err != nil {
		return nil, nil, err
	}
	if !file.IsStream() {
		const text = "%s is no stream design, and only those have a bench of their own. " +
			"Without --dut, export gives a unit's bench and its model, for a design of yours too"
		return nil, nil, fault.BadInput.Errorf(text, designFile)
	}
	design, err := dut.New(ctx, file)
	if err != nil {
		return nil, nil, err
	}
	tape, err := openTape(ctx, design, designFile, path, overrides)
	if err != nil {
		return nil, nil, err
	}
	tables, err := tape.Tables()
	if err != nil {
		return nil, nil, err
	}
	wrapper, err := design.StreamBench(ctx, tape.Scenario())
	source := newSource(designFile)
	source.Spec = *tables.Spec()
	return source, func(s *Source) ([]File, error) { return packetBench(s.Name, tables, wrapper), nil }, err
}

func openTape(ctx context.Context, design *dut.Target, name, path string, overrides []string) (*axis.Tape, error) {
	target := design.Checked().(replay.Target)
	if replay.IsFile(path) {
		if overrides != nil {
			return nil, fault.BadInput.Errorf("--set changes a scenario, and %s is a replay", path)
		}
		file, err := replay.Load(ctx, target, path)
		if err != nil {
			return nil, err
		}
		return file.Stimulus.(*axis.Tape), nil
	}
	s, err := scenario.ParseContext(ctx, name, "", overrides...)
	if path != "" {
		s, err = scenario.LoadContext(ctx, path, overrides...)
	}
	if err != nil {
		return nil, err
	}
	stimulus, err := target.NewStimulus(ctx, s)
	if err != nil {
		return nil, err
	}
	tape := stimulus.(*axis.Tape)
	return tape, tape.Plan(ctx)
}

func packetBench(name string, tables *axis.Tables, wrapper string) []File {
	data := func() any {
		return map[string]any{"Name": name, "Tables": tables, "Spec": tables.Spec(), "Wrapper": wrapper}
	}
	return []File{
		tableFile(name, "steps", tables.Steps),
		tableFile(name, "packets", tables.Packets),
		tableFile(name, "beats", tables.Beats),
		fill(name+"_tb.sv", "// Checks a stream design packet by packet", "packets.sv.tmpl", data),
	}
}

// tableFile returns a file for $readmemh.
func tableFile(name, kind string, table axis.Table) File {
	const start = "// A line for each of a stream bench's "
	return File{name: name + "." + kind + ".hex", start: start, write: func(to io.Writer) error {
		w, rows := bufio.NewWriter(to), hexrow.New([]hexrow.Cell{{Bits: table.Bits + 1}})
		fmt.Fprintln(w, start+kind)
		for i := range table.Rows.Len() {
			line := rows.Append(w.AvailableBuffer(), table.Rows.At(i), nil)
			_, _ = w.Write(append(line, '\n')) // Flush reports a failure
		}
		return w.Flush()
	}}
}
