package fpga

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/fault"
	"hwsim/internal/tool"
)

// readBitstream returns a file that may be a bitstream for the board.
func (b *Board) readBitstream(name string) ([]byte, error) {
	const largest = 1 << 28
	info, err := os.Stat(name)
	if err != nil {
		return nil, fault.BadInput.Errorf("%w", err)
	}
	want := path.Ext(families[b.Family].bitstream)
	plausible := info.Mode().IsRegular() && info.Size() > 0 && info.Size() <= largest
	if !plausible || !strings.EqualFold(filepath.Ext(name), want) {
		const text = "%s is no bitstream for %s: want the %s file that `hwsim board build` names"
		return nil, fault.BadInput.Errorf(text, name, b.Name, want)
	}
	packed, err := os.ReadFile(name)
	const comments = 1024 // bytes that may precede an iCE40's configuration
	switch size, known := ice40Bytes[b.Device]; {
	case err != nil:
		return nil, fault.BadInput.Errorf("%w", err)
	case b.Family == "ice40" && !bytes.Contains(packed, []byte{0x7e, 0xaa, 0x99, 0x7e}):
		return nil, fault.BadInput.Errorf("%s is no bitstream for %s: it lacks an iCE40's synchronisation word", name, b.Name)
	case known && (len(packed) < size-comments || len(packed) > size+comments):
		const text = "%s is no bitstream for %s: it has %d bytes, and one for the %s has %d"
		return nil, fault.BadInput.Errorf(text, name, b.Name, len(packed), b.Device, size)
	}
	return packed, nil
}

// ice40Bytes tells bitstreams apart, since an iCE40's loader does not ask what it is programming.
var ice40Bytes = map[string]int{"up5k": 104090, "hx8k": 135100}

// Loading says how to program a board.
type Loading struct {
	Bitstream string
	Serial    string    // if not empty, that of the bridge of one of several attached boards
	Permanent bool      // in its flash memory, as it always is on a board that has no other way
	Sys       fs.FS     // Linux's /sys
	Log       io.Writer // gets openFPGALoader's messages
}

// After these words openFPGALoader may still end with status 0. "done 0" is a Xilinx part that did not start.
var loadFailure = regexp.MustCompile(`[^\r\n]*\b(Verification failed|done 0\b|Error:|FAIL\b|Fail(ed)?\b)[^\r\n]*`)

// Flash loads a bitstream with openFPGALoader.
func (b *Board) Flash(ctx context.Context, l Loading) error {
	if b.Loader == "" {
		return fault.BadInput.Errorf("%s: loader: must be given, as `openFPGALoader --list-boards` spells it", b.Name)
	} else if _, err := b.readBitstream(l.Bitstream); err != nil {
		return err
	}
	which, err := b.pick(l.Sys, l.Serial)
	if err != nil {
		return err
	}
	loader, err := tool.Find("openFPGALoader", "openfpgaloader")
	if err != nil {
		return err
	}
	where := []string{"--write-sram"} // unless told, it would write an iCE40's flash memory
	if l.Permanent || b.FlashOnly {
		where = []string{"--write-flash", "--verify"}
	}
	var messages tool.Output
	arguments := slices.Concat([]string{"--board", b.Loader, "--bitstream=" + l.Bitstream}, where, which)
	p := tool.Command(ctx, loader.Path, arguments...)
	p.Stdout = io.MultiWriter(&messages, l.Log)
	p.Stderr = p.Stdout
	if err := p.Run(); err != nil {
		return fmt.Errorf("openFPGALoader could not program %s (%w); `hwsim board list` shows what is attached", b.Name, err)
	}
	said := strings.ReplaceAll(messages.String(), l.Bitstream, "the bitstream") // whose name may hold any word
	if failure := loadFailure.FindString(said); failure != "" {
		return fmt.Errorf("openFPGALoader could not program %s: %s", b.Name, failure)
	}
	return nil
}

// pick returns the arguments that choose a board among those attached.
func (b *Board) pick(sys fs.FS, serial string) ([]string, error) {
	if attached := len(Attached(sys, []*Board{b})); serial == "" && attached > 1 {
		const text = "%d attached devices may be %s; pick one with --serial (see `hwsim board list`)"
		return nil, fault.BadInput.Errorf(text, attached, b.Name)
	} else if serial == "" {
		return nil, nil
	} else if b.Family != "ice40" {
		return []string{"--ftdi-serial=" + serial}, nil
	}
	// For an iCE40 openFPGALoader ignores a serial number, and would program the first board that it finds.
	for _, device := range devices(sys) {
		if device.Serial == serial {
			return []string{"--busdev-num=" + device.address}, nil
		}
	}
	return nil, fmt.Errorf("no device with the serial number %s is seen attached (see `hwsim board list`); "+
		"except on Linux, attach only this board and leave out --serial", serial)
}
