package fpga

import (
	"bytes"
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
	packed, err := os.ReadFile(name)
	const comments = 1024 // bytes that may precede an iCE40's configuration
	switch size, known := ice40Bytes[b.Device]; {
	case err != nil:
		return nil, fault.BadInput.Errorf("%w", err)
	case b.Family == "ice40" && !bytes.Contains(packed, []byte{0x7e, 0xaa, 0x99, 0x7e}):
		return nil, fault.BadInput.Errorf("%s is no bitstream for %s: it lacks an iCE40's synchronisation word", name, b.Name)
	case known && (len(packed) < size-comments || len(packed) > size+comments):
		return nil, fault.BadInput.Errorf("%s is no bitstream for %s: it has %d bytes, and one for the %s has %d", name, b.Name, len(packed), b.Device, size)
	}
	return packed, nil
}

// ice40Bytes tells bitstreams apart, since an iCE40's loader does not ask what it is programming.
var ice40Bytes = map[string]int{"up5k": 104090, "hx8k": 135100}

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
