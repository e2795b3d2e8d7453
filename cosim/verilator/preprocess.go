package verilator

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// Preprocess returns source files as one text, with includes and macros expanded.
// Its `line directives keep the place from which each part came. Paths must be absolute.
func (t *Target) Preprocess(ctx context.Context, files, includes, defines []string) (string, error) {
	arguments := []string{"-E", "--relative-includes", "-Wno-fatal"}
	var links []string // each with the path that it stands for
	for i, path := range slices.Concat(includes, files) {
		// Verilator 5.006 loses track of a file whose path has a space.
		if strings.Contains(path, " ") {
			link, err := t.cache.Get(ctx, "link-"+cache.Digest(path), func(_, product string) error { return os.Symlink(path, product) })
			if err != nil {
				return "", err
			}
			links, path = append(links, link, path), link
		}
		if i < len(includes) {
			path = "-I" + path
		}
		arguments = append(arguments, path)
	}
	for _, define := range defines {
		arguments = append(arguments, "-D"+define)
	}
	var text strings.Builder
	var messages tool.Output
	command := tool.Command(ctx, t.Tools.Verilator.Path, arguments...)
	command.Stdout, command.Stderr = &text, &messages
	unlinked := strings.NewReplacer(links...).Replace
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("verilator: %w%s", err, unlinked(messages.FirstLines()))
	}
	return unlinked(text.String()), nil
}
