// Package hwmodel is the golden model: the Go twins of the modules in rtl.
//
// The twins are exact at the pins, not register for register. Packets stream
// without gaps and no decision looks at payload, so the model works per packet
// and keeps state that moves only when something is decided. Sets of ports and
// lanes are masks: bit p stands for port p.
package hwmodel

import "math/bits"

// MaxPorts and MaxLanes bound a switch.
const (
	MaxPorts = 64
	MaxLanes = 16
)

// lowest returns the first member of a set that is not empty.
func lowest(set uint64) int { return bits.TrailingZeros64(set) & 63 }

// none returns 1 for the empty set, or else 0. It takes no branch, which would often be mispredicted.
func none(set uint64) uint64 { return ^set & (set - 1) >> 63 }

func bit(n int) uint64 { return 1 << (n & 63) }
