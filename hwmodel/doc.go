// Package hwmodel is the golden model: the Go twins of the modules in rtl. Its files are named after them.
//
// The twins are exact at the pins, not register for register. Packets stream without gaps and no decision looks
// at payload, so the model works per packet, and its state moves only when something is decided.
//
// # Reading the switch
//
// Begin at [Switch], and at [Switch.Step], which lists the steps of a cycle. The sections of docs/switch.md are in
// these files:
//
//	Routing            router.go, route_lookup.go, loads.go; circuit_router.go, circuit_table.go
//	Queues             input_port.go, voq_buffer.go
//	Lanes and classes  lanes.go, allocator.go, lane_arbiter.go; the matchers islip.go, pim.go, wavefront.go
//	The link's credits output_port.go
//	ECN marks          output_port.go
//	Timing             crossbar.go
//	Speedup            speedup.go, output_buffer.go
//	Speculation        budget_timer.go, nack_queue.go
//	Registers          registers.go
//	Parameters         switch_config.go
//
// Four files have no part in the specification. set.go holds the bit tricks, pool.go recycles packets, stalls.go
// lets a switch be observed, and prefetch.go warms the processor's cache.
package hwmodel

import "math/bits"

// lowest returns the first member of a set that is not empty.
func lowest(set uint64) int { return bits.TrailingZeros64(set) & 63 }

func bit(n int) uint64 { return 1 << (n & 63) }
