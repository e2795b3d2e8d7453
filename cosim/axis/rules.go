package axis

import (
	"fmt"
	"slices"
	"strings"
)

// The rules that a design must keep. Most are also kinds of violation.
const (
	loss         = "loss"
	duplication  = "duplication"
	corruption   = "corruption"
	order        = "order"
	misrouting   = "misrouting"
	interleaving = "interleaving"
	starvation   = "starvation"
	stall        = "stall"
	handshake    = "handshake"
	validWaits   = "valid_waits_for_ready"
	validInReset = "valid_in_reset"
	creditsBack  = "credits_back"
	laneBlocking = "lane_blocking"
)

// Kinds of violation that are no rule's name.
const (
	credits   = "credits"
	registers = "registers"
)

// kindOf gives the kind of violation for the rules whose name is none.
var kindOf = map[string]string{
	validWaits: handshake, validInReset: handshake, creditsBack: credits, laneBlocking: stall,
}

// The stimulus that a design must take.
const (
	backpressure = "backpressure"
	longStalls   = "long_stalls"
	gaps         = "gaps"
	resets       = "resets"
	sparseKeep   = "sparse_tkeep"
	nullBeats    = "null_beats"
	emptyPackets = "empty_packets"
	sparseStrobe = "sparse_tstrb"
	userByBeat   = "tuser_by_beat"
	allPairs     = "all_pairs"
)

// Waivers lists the names that a design file may waive.
var Waivers = []string{
	loss, duplication, corruption, order, misrouting, interleaving, starvation, stall, handshake, validWaits,
	validInReset, backpressure, longStalls, gaps, resets, sparseKeep, nullBeats, emptyPackets, sparseStrobe, userByBeat,
	allPairs, creditsBack, laneBlocking,
}

// deliveryRules together say that an output gives a merge of what the inputs sent to it.
var deliveryRules = []string{loss, duplication, corruption, order, misrouting}

// stimulusText says what each kind of stimulus is, for advice.
var stimulusText = map[string]string{
	backpressure: "outputs that stall",
	longStalls:   "stalls that fill its buffers",
	gaps:         "gaps inside packets",
	resets:       "resets under traffic",
	sparseKeep:   "null bytes anywhere in a packet",
	nullBeats:    "beats that keep no byte",
	emptyPackets: "packets that keep no byte",
	sparseStrobe: "bytes that are kept without tstrb",
	userByBeat:   "a tuser that changes within a packet",
	allPairs:     "packets between ports that the scenario does not join",
}

func (s *Switch) waives(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(s.Waived, name) })
}

// losesPackets tells whether the design may drop some that the bench cannot name in advance.
func (s *Switch) losesPackets() bool { return s.waives(loss) || s.Drop.WhenHolding > 0 }

// CheckWaivers refuses those that leave no way to tell which packet a beat belongs to.
func (s *Switch) CheckWaivers() error {
	if s.waives(interleaving) && s.waives(deliveryRules...) {
		others := strings.Join(deliveryRules, ", ")
		return fmt.Errorf("%s cannot be waived together with any of %s", interleaving, others)
	}
	if s.looksUp() && s.waives(interleaving) || s.AnyLane && s.waives(corruption) {
		const text = "where the design chooses lanes or drops when full, packets are known by their content; %s"
		return fmt.Errorf(text, "so they must leave whole and unchanged")
	}
	return nil
}
