package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"hwsim/experiment/figure"
	"hwsim/experiment/report"
	"hwsim/fault"
)

// verdict ends a command that has already said what it found.
type verdict fault.Kind

func (v verdict) Error() string { return fmt.Sprint("exit status ", int(v)) }

func printJSON(document any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// print writes a document as JSON, or else its text.
func (c *common) print(document any, writeText func(io.Writer) error) error {
	if c.json {
		return printJSON(document)
	}
	return writeText(os.Stdout)
}

// conclude prints a report, and ends with its status.
func (c *common) conclude(report fmt.Stringer, kind fault.Kind) error {
	if err := c.print(report, line(report.String())); err != nil && kind == fault.None {
		return err
	}
	return verdict(kind)
}

// line writes text and a newline.
func line(text string) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := fmt.Fprintln(to, text)
		return err
	}
}

// commandLine returns this command, as a report repeats it.
func commandLine() []string { return append([]string{"hwsim"}, os.Args[1:]...) }

// writeReport tells write what made the report, and the user where it is.
func writeReport(folder string, write func(report.Origin) error) error {
	made, err := exactVersion()
	if err == nil {
		err = write(report.Origin{Command: shellescape.QuoteCommand(commandLine()), Version: made})
	}
	if err == nil {
		fmt.Fprintln(os.Stderr, "The report is", filepath.Join(folder, figure.PageName))
	}
	return err
}
