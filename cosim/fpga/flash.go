package fpga

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"hwsim/internal/fault"
	"hwsim/internal/tool"
)

// readBitstream returns a file that may be a bitstream for the board.
func (b *Board) readBitstream(name string) ([]byte, error) {
	const largest = 1 << 28
	if info, err := os.Stat(name); err != nil {
		return nil, fault.BadInput.Errorf("%w", err)
	} else if want := path.Ext(families[b.Family].bitstream); !strings.EqualFold(filepath.Ext(name), want) || info.Size() == 0 || info.Size() > largest || !info.Mode().IsRegular() {
		return nil, fault.BadInput.Errorf("%s is no bitstream for %s: want the %s file that `hwsim board build` names", name, b.Name, want)
	}
	return os.ReadFile(name)
}

// Flash loads a bitstream with openFPGALoader, whose messages go to log. It lasts
// until power is lost, unless it is to be permanent or the board has no other way.
// The serial number, if not empty, picks one of several attached boards.
func (b *Board) Flash(ctx context.Context, bitstream, serial string, permanent bool, log io.Writer) error {
	if b.Loader == "" {
		return fault.BadInput.Errorf("%s: loader: must be given, as `openFPGALoader --list-boards` spells it", b.Name)
	} else if _, err := b.readBitstream(bitstream); err != nil {
		return err
	}
	loader, err := tool.Find("openFPGALoader", "openfpgaloader")
	if err != nil {
		return err
	}
	arguments := []string{"--board", b.Loader, "--bitstream=" + bitstream}
	if permanent || b.FlashOnly {
		arguments = append(arguments, "--write-flash", "--verify")
	}
	if serial != "" {
		arguments = append(arguments, "--ftdi-serial="+serial)
	}
	command := tool.Command(ctx, loader.Path, arguments...)
	if command.Stdout, command.Stderr = log, log; command.Run() != nil {
		return fmt.Errorf("openFPGALoader could not program %s (%v); `hwsim board list` shows what is attached", b.Name, command.ProcessState)
	}
	return nil
}
