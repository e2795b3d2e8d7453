package fpga

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// step is a command, and how to get its program.
type step struct {
	install string
	command []string
	output  string // the file for what it prints, if any
}

func command(install string, words ...string) step { return step{install: install, command: words} }

func locate(steps []step) (tools []*tool.Tool, missing error) {
	for _, s := range steps {
		t := &tool.Tool{Name: s.command[0], Install: s.install}
		t.Locate()
		if t.Err() != nil {
			return nil, t.Err()
		}
		tools = append(tools, t)
	}
	return tools, nil
}

func script(steps []step) []byte {
	text := "#!/bin/sh\n# Places and routes the netlist in this folder.\nset -e\ncd \"$(dirname \"$0\")\"\n"
	for _, s := range steps {
		text += shellescape.QuoteCommand(s.command) + "\n"
	}
	return []byte(text)
}

// runSteps runs commands in a folder of files, unless the cache has the outcome.
// It returns what the folder then holds, even after a command has failed.
func runSteps(
	ctx context.Context, files cache.Files, announce func(string), steps ...step,
) (after cache.Files, err error) {
	tools, err := locate(steps)
	if err != nil {
		return nil, err
	}
	store, err := cache.Open("fpga")
	if err != nil {
		return nil, err
	}
	key := []string{files.Digest(), fmt.Sprint(steps)}
	for _, t := range tools {
		key = append(key, t.Identity)
	}
	folder, err := store.Get(ctx, tools[0].Name+"-"+cache.Digest(key...), func(_, product string) error {
		err := files.Write(product)
		for i := 0; err == nil && i < len(steps); i++ {
			announce(tools[i].Name)
			err = steps[i].run(ctx, tools[i], product)
		}
		if err != nil {
			after, _ = readFolder(product) // for its logs
		}
		return err
	})
	if err != nil {
		return after, err
	}
	return readFolder(folder)
}

func (s *step) run(ctx context.Context, t *tool.Tool, folder string) error {
	printed, err := t.Run(ctx, folder, s.command[1:]...)
	if err != nil || s.output == "" {
		return err
	}
	return os.WriteFile(filepath.Join(folder, s.output), []byte(printed), 0o666)
}

func readFolder(folder string) (cache.Files, error) {
	return cache.ReadFiles(os.DirFS(folder), func(string) bool { return true })
}
