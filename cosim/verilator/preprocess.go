package verilator

import (
	"context"
	"fmt"
	"strings"

	"hwsim/internal/tool"
)

// Preprocess returns source files as one text, with includes and macros expanded.
// Its `line directives keep the place from which each part came.
func (t *Target) Preprocess(ctx context.Context, files, includes, defines []string) (string, error) {
	arguments := []string{"-E", "--relative-includes", "-Wno-fatal"}
	for _, folder := range includes {
		arguments = append(arguments, "-I"+folder)
	}
	for _, define := range defines {
		arguments = append(arguments, "-D"+define)
	}
	var text strings.Builder
	var messages tool.Output
	command := tool.Command(ctx, t.Tools.Verilator.Path, append(arguments, files...)...)
	command.Stdout, command.Stderr = &text, &messages
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("verilator: %w%s", err, messages.FirstLines())
	}
	return text.String(), nil
}
