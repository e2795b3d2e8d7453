package board

import (
	"fmt"
	"strings"

	"hwsim/cosim/board/link"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/firmware"
	"hwsim/internal/cache"
)

// protocolVersion is that of the frames and commands.
const protocolVersion = 1

// DigestDigits is how much of each digest a hello has.
const DigestDigits = 8

// Firmware returns a digest of the firmware's sources. A board's soak engine is known to equal
// its Go twin only if it was built from the same ones.
func Firmware() string {
	sources, _ := verilator.ReadSources("", firmware.Files) // they are built in
	return cache.Digest(sources.Digest, firmware.Top)[:DigestDigits]
}

// Identity is what a bitstream says of itself in its hello.
type Identity struct {
	Board       string `json:"board"`
	Unit        string `json:"unit"`
	Revision    int    `json:"revision"`
	Settings    string `json:"parameters"`
	RTL         string `json:"rtl"`   // begins the digest of the RTL folder
	Build       string `json:"build"` // sums up the RTL, the firmware and their settings
	Checkout    bool   `json:"-"`     // the RTL is that of a checkout
	Firmware    string `json:"-"`     // see the function
	Plays       bool   `json:"player"`
	Soaks       bool   `json:"soak"`
	ClockHz     int    `json:"clock_hz"`
	Slots       int    `json:"-"`
	SlotBytes   int    `json:"-"`
	InputBytes  int    `json:"-"`
	OutputBytes int    `json:"-"`
}

// The hello is text, and short, since it takes room on the chip.
const helloFormat = "%d %q %s %d %s %s %s %t %t %t %d %d %d %d %d\n"

// Hello returns the text that the firmware sends.
func (i *Identity) Hello() string {
	return fmt.Sprintf(helloFormat, protocolVersion, i.Board, i.Unit, i.Revision,
		i.RTL, i.Build, i.Firmware, i.Checkout, i.Plays, i.Soaks,
		i.ClockHz, i.Slots, i.SlotBytes, i.InputBytes, i.OutputBytes) + i.Settings
}

func parseHello(hello string) (i Identity, err error) {
	var protocol int
	_, err = fmt.Sscanf(hello, helloFormat, &protocol, &i.Board, &i.Unit, &i.Revision,
		&i.RTL, &i.Build, &i.Firmware, &i.Checkout, &i.Plays, &i.Soaks,
		&i.ClockHz, &i.Slots, &i.SlotBytes, &i.InputBytes, &i.OutputBytes)
	_, i.Settings, _ = strings.Cut(hello, "\n")
	if protocol != protocolVersion {
		const text = "its firmware speaks protocol %d, and this hwsim %d; build and flash it anew"
		return i, fmt.Errorf(text, protocol, protocolVersion)
	} else if err != nil || !i.plausible() {
		return i, fmt.Errorf("its firmware's hello makes no sense: %.80q", hello)
	}
	return i, nil
}

func (i *Identity) plausible() bool {
	isDigest := func(text string) bool {
		return len(text) == DigestDigits && strings.Trim(text, "0123456789abcdef") == ""
	}
	return isDigest(i.RTL) && isDigest(i.Build) && 0 < i.ClockHz && i.ClockHz <= 1e9 && i.Slots > 0 &&
		0 < i.SlotBytes && i.SlotBytes <= link.MaxFrame && min(i.InputBytes, i.OutputBytes) > 0 && i.cyclesPerFrame() > 0
}

// holds tells whether the bitstream has that unit at that size.
func (i *Identity) holds(spec *pins.Spec) bool {
	return i.Unit == spec.Unit && i.Revision == spec.Revision && i.Settings == spec.Settings() &&
		i.InputBytes == spec.Inputs.PackedBytes() && i.OutputBytes == spec.Outputs.PackedBytes()
}
