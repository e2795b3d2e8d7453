package scenario

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"hwsim/internal/quantity"
)

// Rate is a link's, in Gb/s. A file gives it with its unit.
type Rate float64

// The slowest and the fastest link, and clock.
const (
	minRate, maxRate   = 0.001, 100_000
	minClock, maxClock = 0.001, 1e6
)

// UnmarshalTOML reads text such as "400Gb/s".
func (r *Rate) UnmarshalTOML(value any) error {
	gbps, err := quantity.Gbps(fmt.Sprint(value))
	if err != nil {
		return err
	}
	if gbps < minRate || gbps > maxRate {
		return fmt.Errorf("%.40v is out of range: want %v to %v", value, Rate(minRate), Rate(maxRate))
	}
	*r = Rate(gbps)
	return nil
}

// MarshalText writes what UnmarshalTOML reads.
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

func (r Rate) String() string { return strconv.FormatFloat(float64(r), 'f', -1, 64) + "Gb/s" }

// adoptRate takes the rate of a topology file's slowest link, unless the scenario gives a rate or a clock itself.
func (s *Scenario) adoptRate(slowest Rate) {
	if s.Network.LinkRate == 0 && !s.Given("clock_mhz") {
		s.Network.LinkRate = slowest
	}
}

// setClock makes a flit in each cycle equal to network.link_rate, if there is one.
func (s *Scenario) setClock() *keyError {
	rate := s.Network.LinkRate
	if rate == 0 {
		return nil
	}
	if !s.Given("switch.width") {
		s.Switch.Width = widthFor(rate)
	}
	clock := 1000 * float64(rate) / float64(s.Switch.Width)
	const tolerance = 0.001 // for a clock that was rounded
	switch {
	case s.Given("clock_mhz") && math.Abs(s.ClockMHz/clock-1) > tolerance:
		const atOdds = "%v is at odds with network.link_rate: %v in flits of %d bits is %.6g MHz; leave one of them out"
		return blame("clock_mhz", atOdds, s.ClockMHz, rate, s.Switch.Width, clock)
	case clock < minClock || clock > maxClock:
		const outside = "%v in flits of %d bits is a clock of %.6g MHz; want %v to %.0f"
		return blame("network.link_rate", outside, rate, s.Switch.Width, clock, minClock, maxClock)
	}
	s.ClockMHz = clock
	return nil
}

// widthFor returns the least power of two, from 64 to 512 bits, that keeps the clock at or under 1 GHz.
func widthFor(rate Rate) int {
	width := 64
	for width < 512 && Rate(width) < rate {
		width *= 2
	}
	return width
}

// roundToCycles keeps its result a float, so that a time of any length can be checked against a range.
func (s *Scenario) roundToCycles(nanoseconds float64) float64 {
	return math.Round(nanoseconds * s.ClockMHz / 1000)
}

func (s *Scenario) cycles(nanoseconds float64) int64 { return int64(s.roundToCycles(nanoseconds)) }

// Flits returns those that hold that many bytes.
func (s *Scenario) Flits(bytes int) int { return (8*bytes + s.Switch.Width - 1) / s.Switch.Width }

// measure reads text with a unit as a number of the unit that a key has. Times are rounded
// to a cycle, and sizes up to flits, at the scenario's clock and width.
func (s *Scenario) measure(text, unit string) (float64, error) {
	number, written := quantity.Split(text)
	if strings.EqualFold(written, unit) || strings.EqualFold(written+"s", unit) {
		if value, err := strconv.ParseFloat(number, 64); err == nil {
			return value, nil
		}
	}
	switch unit {
	case "flits":
		bytes, err := quantity.Bytes(text)
		return math.Ceil(8 * bytes / float64(s.Switch.Width)), err
	case "bytes":
		bytes, err := quantity.Bytes(text)
		return math.Ceil(bytes), err
	}
	nanoseconds, err := quantity.Nanoseconds(text)
	switch unit {
	case "cycles":
		return s.roundToCycles(nanoseconds), err
	case "us":
		return nanoseconds / 1000, err
	}
	return nanoseconds, err
}
