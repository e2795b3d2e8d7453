package fpga

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Bauds lists the rates at which a board may answer, the likeliest first.
var Bauds = []int{3_000_000, 1_000_000, 12_000_000}

func (b *Board) checkBaud(baud int) error {
	const cyclesPerBit = 4 // the least that the UART needs
	fastest := b.ClockHz() / cyclesPerBit
	switch {
	case baud < 9600:
		return errors.New("want 9600 or more")
	case baud > b.MaxBaud:
		return fmt.Errorf("%d is more than the %d of the board's bridge", baud, b.MaxBaud)
	case baud > fastest:
		return fmt.Errorf("%d is more than the %d that a clock of %g MHz allows", baud, fastest, b.clockMHz())
	case strings.HasPrefix(b.USB, ftdiVendor):
		return b.checkFTDIBaud(baud)
	}
	return nil
}

const ftdiVendor = "0403:"

// checkFTDIBaud refuses a rate that the bridge would miss by more than a UART forgives.
// It divides a base rate by 1, by 1.5, or by 2 or more in steps of an eighth.
func (b *Board) checkFTDIBaud(baud int) error {
	const tolerance = 0.02
	base := 3e6
	highSpeed := []string{"0403:6010", "0403:6011", "0403:6014"}
	if slices.Contains(highSpeed, b.USB) && b.MaxBaud > 3e6 {
		base = 12e6
	}
	rate := float64(baud)
	divisor := max(base/rate, 1)
	step := 1.0 / 8
	if divisor < 2 {
		step = 1.0 / 2
	}
	below := base / (math.Ceil(divisor/step) * step)
	above := base / (math.Floor(divisor/step) * step)
	if min(math.Abs(rate-below), math.Abs(above-rate)) > tolerance*rate {
		return fmt.Errorf("an FTDI bridge cannot make %d; the nearest rates are %.0f and %.0f", baud, below, above)
	}
	return nil
}

// SetBaud replaces the board file's rate.
func (b *Board) SetBaud(baud int) error {
	if err := b.checkBaud(baud); err != nil {
		return err
	}
	b.Baud = baud
	return nil
}
