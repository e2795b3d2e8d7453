// Package fpga turns a unit into a bitstream for a board, and loads or emulates it.
// Package board talks to the result.
package fpga

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/boards"
	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/internal/textfile"
	"hwsim/internal/tomlfile"
)

// Board is a board file. docs/boards.md describes every key.
type Board struct {
	Title         string  `toml:"title" json:"title"`
	Family        string  `toml:"family" json:"family" choices:"ice40 ecp5 xilinx"`
	Device        string  `toml:"device" json:"device"`
	Package       string  `toml:"package" json:"-"`
	LUTs          int     `toml:"luts" json:"luts" range:"1 1e7"`
	RAMs          int     `toml:"rams" json:"rams" range:"1 1e5"`
	Constraints   string  `toml:"constraints" json:"-" path:""`
	OscillatorMHz float64 `toml:"oscillator_mhz" json:"oscillator_mhz" range:"0.5 1000"`
	Divider       int     `toml:"divider" json:"divider" range:"1 64"`
	LEDs          int     `toml:"leds" json:"-" range:"0 32"`
	LEDsActive    string  `toml:"leds_active" json:"-" choices:"high low"`
	Button        string  `toml:"button" json:"-" choices:"none high low"`
	USB           string  `toml:"usb" json:"usb"`
	Baud          int     `toml:"baud" json:"baud" range:"9600 12e6"`
	MaxBaud       int     `toml:"max_baud" json:"-" range:"9600 12e6"`
	Slots         int     `toml:"slots" json:"-" range:"2 32"`
	Loader        string  `toml:"loader" json:"-"`
	FlashOnly     bool    `toml:"flash_only" json:"-"`

	Name string `toml:"-" json:"name"` // a known board's, or the path of the file
	pins []byte // the constraints
}

// Known returns the boards that are built in.
func Known() (known []*Board) {
	files, _ := fs.Glob(boards.Files, "*.toml")
	for _, file := range files {
		text, _ := boards.Files.ReadFile(file)
		b, err := parseBoard(strings.TrimSuffix(file, ".toml"), string(text), boards.Files.ReadFile)
		if err != nil {
			panic(err)
		}
		known = append(known, b)
	}
	return known
}

// FindBoard returns a known board, or reads the board file at a path.
func FindBoard(name string) (*Board, error) {
	known, names := Known(), []string(nil)
	for _, b := range known {
		names = append(names, b.Name)
	}
	if found, err := suggest.Find("board", name, names); err == nil {
		return known[slices.Index(names, found)], nil
	} else if _, missing := os.Stat(name); missing != nil && filepath.Ext(name) == "" {
		return nil, fault.BadInput.Errorf("%w (or name a board file)", err)
	}
	text, err := textfile.Read(name)
	if err != nil {
		return nil, err
	}
	return parseBoard(name, text, func(constraints string) ([]byte, error) {
		text, err := textfile.Read(textfile.Resolve(filepath.Dir(name), constraints))
		return []byte(strings.ReplaceAll(text, "\r\n", "\n")), err
	})
}

// Words of a board file end up in tools' scripts and command lines.
var (
	plainWord = regexp.MustCompile(`^\w[\w.:-]{0,63}$`)
	usbID     = regexp.MustCompile(`^([0-9a-f]{4}:[0-9a-f]{4})?$`)
)

func parseBoard(name, text string, read func(string) ([]byte, error)) (*Board, error) {
	b := &Board{Name: name, Divider: 1, LEDsActive: "high", Button: "none", Baud: 1_000_000, MaxBaud: 12_000_000, Slots: 4}
	file, err := tomlfile.Parse(name, text)
	if err != nil {
		return nil, err
	} else if err := file.Decode(b); err != nil {
		return nil, err
	}
	b.USB = strings.ToLower(b.USB)
	if b.Family != "xilinx" {
		b.Device = strings.TrimPrefix(strings.ToLower(b.Device), b.Family) // as in iCE40UP5K
	}
	var devices []string
	if f := families[b.Family]; f != nil {
		devices = f.devices
	}
	var unreadable error
	b.pins, unreadable = read(b.Constraints)
	const missing, word = "must be given", "must be a plain word, as the tools spell it"
	for _, check := range []struct {
		key     string
		holds   bool
		problem any
	}{
		{"family", b.Family != "", missing},
		{"device", plainWord.MatchString(b.Device), word},
		{"device", devices == nil || slices.Contains(devices, b.Device), "want one of " + strings.Join(devices, ", ")},
		{"package", plainWord.MatchString(b.Package) || b.Family == "xilinx", word},
		{"luts", b.LUTs > 0, missing},
		{"rams", b.RAMs > 0, missing},
		{"constraints", b.Constraints != "", missing},
		{"constraints", unreadable == nil, unreadable},
		{"oscillator_mhz", b.OscillatorMHz > 0, missing},
		{"divider", b.Divider&(b.Divider-1) == 0, "must be a power of two"},
		{"slots", b.Slots&(b.Slots-1) == 0, "must be a power of two"},
		{"usb", usbID.MatchString(b.USB), `want a vendor and a product, such as "0403:6010"`},
		{"loader", b.Loader == "" || plainWord.MatchString(b.Loader), word},
		{"baud", b.checkBaud(b.Baud) == nil, b.checkBaud(b.Baud)},
	} {
		if !check.holds {
			return nil, file.Blame(check.key, "%v", check.problem)
		}
	}
	return b, nil
}

// ClockHz returns the rate of the clock that the firmware and the unit run on.
func (b *Board) ClockHz() int { return int(b.OscillatorMHz*1e6+0.5) / b.Divider }

func (b *Board) clockMHz() float64 { return float64(b.ClockHz()) / 1e6 }
