// Package quantity reads times, sizes and rates that are written with a unit, such as "0.8 us", "4KiB" or "400Gb/s".
package quantity

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Split cuts text into its number and its unit, without the spaces around them. Either may be empty.
func Split(text string) (number, unit string) {
	text = strings.TrimSpace(text)
	number = strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '/' })
	return strings.TrimSpace(number), text[len(number):]
}

// Units by their names in lower case.
var (
	nanoseconds = map[string]float64{
		"ps": 1e-3, "ns": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "ms": 1e6, "s": 1e9,
		"nsec": 1, "usec": 1e3, "msec": 1e6, "sec": 1e9,
	}
	bytes = map[string]float64{
		"b": 1, "byte": 1, "bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}
	giga = map[byte]float64{'k': 1e-6, 'm': 1e-3, 'g': 1, 't': 1e3}
)

// Nanoseconds reads a time.
func Nanoseconds(text string) (float64, error) {
	number, unit := Split(text)
	return scale(text, number, nanoseconds[strings.ToLower(unit)], `a time, such as "500ns" or "1.5us"`)
}

// Bytes reads a size. A KB is 1,000 bytes, and a KiB 1,024.
func Bytes(text string) (float64, error) {
	number, unit := Split(text)
	factor := bytes[strings.ToLower(unit)]
	if factor > 0 && strings.HasSuffix(unit, "b") && unit != strings.ToLower(unit) {
		return 0, fmt.Errorf("%.40q may be bits or bytes; give bytes, as %sB", text, strings.TrimSuffix(unit, "b"))
	}
	return scale(text, number, factor, `a size, such as "64B", "4KiB" or "2MB"`)
}

// Gbps reads a rate, in gigabits per second. It is of bits unless it says bytes, as "GB/s" does.
func Gbps(text string) (float64, error) {
	const want = `a rate, such as "400Gb/s"`
	number, unit := Split(text)
	if unit == "" {
		return scale(text, number, 0, want)
	}
	factor, rest := giga[strings.ToLower(unit)[0]], unit[1:]
	if factor == 0 {
		factor, rest = 1e-9, unit
	}
	switch {
	case rest == "B/s" || rest == "Bps":
		factor *= 8
	case rest == "B/S":
		return 0, fmt.Errorf("%.40q may be bits or bytes; write b/s or B/s", text)
	case !isBitRate(rest):
		factor = 0
	}
	return scale(text, number, factor, want)
}

// isBitRate tells whether what follows a prefix means bits per second, as in 100G, 100GbE and 100Gbps.
func isBitRate(unit string) bool {
	switch strings.ToLower(unit) {
	case "", "be", "b/s", "bps", "bit", "bit/s", "bits/s":
		return true
	}
	return unit == "b"
}

// scale multiplies a number by its unit's factor, which is 0 for a unit that is not known.
func scale(text, number string, factor float64, want string) (float64, error) {
	value, err := strconv.ParseFloat(number, 64)
	switch {
	case factor > 0 && strings.Contains(number, ","):
		return 0, fmt.Errorf("%.40q has a comma; write decimals with a point, and thousands with no separator", text)
	case factor == 0 || err != nil || math.IsInf(value*factor, 0) || math.IsNaN(value):
		return 0, fmt.Errorf("want %s, not %.40q", want, text)
	}
	// Rounding to 15 digits undoes the error of a decimal fraction, so that 8.2 KB is not a little under 8,200 bytes.
	return strconv.ParseFloat(strconv.FormatFloat(value*factor, 'g', 15, 64), 64)
}
