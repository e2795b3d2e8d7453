package axis

import (
	"bytes"
	"fmt"
	"slices"

	"hwsim/cosim/pins"
)

// packet is one that the bench sends.
type packet struct {
	from, to int    // to is Dropped for one that must not leave
	also     uint64 // further outputs that it must leave
	tdest    uint64
	beats    pins.Frames
	payload  []byte
	ends     []int32 // of each beat, in the payload
	traits   traits
	created  int64 // the cycle of its message, if it is a message's last packet; else -1

	// The scoreboard fills in the rest.
	serial    int64 // among its input's
	offered   int64 // the cycle
	moved     int64 // the last cycle in which its input offered a new beat of it, or had one taken
	waitsFrom int64 // its output's count of packets, after which those that leave are passing it
	gone      bool
	alike     bool      // another with its payload was under way at the same time
	mayDrop   bool      // it entered while the design may have been full
	copies    []*packet // one for each of the further outputs
}

func (p *packet) length() int { return len(p.ends) }

func (p *packet) String() string {
	way := fmt.Sprint("for output ", p.to)
	switch {
	case p.traits.has(marked):
		way = "marked to be dropped"
	case p.traits.has(oversize):
		way = "too long to be kept"
	case p.traits.has(unroutable):
		way = fmt.Sprint("with the unroutable tdest ", p.tdest)
	case p.traits.has(overflowed):
		way = "passed by later ones, and so taken as dropped"
	case p.traits.has(multicast):
		way += " and others"
	}
	const text = "packet %d of input %d (%s, %s, offered at cycle %d)"
	return fmt.Sprintf(text, p.serial, p.from, way, countBeats(p.length()), p.offered)
}

func countBeats(n int) string { return count(n, "beat") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// distinct tells whether chance alone is unlikely to give a packet's payload a second time.
func (p *packet) distinct() bool {
	return len(p.payload) >= 3 && p.traits&common == 0
}

// beatAt returns the beat that holds a byte of the payload, or the last.
func (p *packet) beatAt(offset int) int {
	index, _ := slices.BinarySearch(p.ends, int32(offset+1))
	return min(index, p.length()-1)
}

// transfer is a beat that has left an output.
type transfer struct {
	beat    pins.Frame
	payload []byte
	last    bool
}

// payloadOf joins those of the transfers.
func payloadOf(transfers []transfer) (payload []byte) {
	for i := range transfers {
		payload = append(payload, transfers[i].payload...)
	}
	return payload
}

// continues tells whether a transfer is what follows that many bytes of a packet. A design
// may add or remove null bytes, so its beats need not be those that were sent.
func (f *format) continues(p *packet, offset int, t *transfer) bool {
	if !bytes.HasPrefix(p.payload[offset:], t.payload) {
		return false
	}
	complete := offset+len(t.payload) == len(p.payload)
	mayEndLater := f.given.keep.bits > 0 // in a null beat
	if t.last && !complete || !t.last && complete && !mayEndLater {
		return false
	}
	first := p.beats.At(0)
	return sameWords(first, t.beat, f.id.fromWord, f.dest.toWord) && f.userFits(p, offset, t)
}

// userFits tells whether a transfer has the tuser of a beat that went into it. Null beats
// beside its bytes count, since a design that removes them may take their tuser.
func (f *format) userFits(p *packet, offset int, t *transfer) bool {
	if f.user.bits == 0 || len(t.payload) == 0 {
		return true
	}
	if !p.traits.has(withUserByBeat) {
		return f.user.equal(p.beats.At(0), t.beat)
	}
	end := offset + len(t.payload)
	index := p.beatAt(offset)
	for index > 0 && p.startOf(index-1) == offset {
		index--
	}
	for ; index < p.length() && (p.startOf(index) < end || int(p.ends[index]) == end); index++ {
		if f.user.equal(p.beats.At(index), t.beat) {
			return true
		}
	}
	return false
}

// startOf returns the place of a beat in the payload.
func (p *packet) startOf(index int) int {
	if index == 0 {
		return 0
	}
	return int(p.ends[index-1])
}

// follow returns how many of the transfers are the start of a packet, and how many bytes they hold.
func (f *format) follow(p *packet, transfers []transfer) (count, offset int) {
	for count < len(transfers) && f.continues(p, offset, &transfers[count]) {
		offset += len(transfers[count].payload)
		count++
	}
	return count, offset
}

// matches tells whether the transfers are a packet, or its start if they lack a last one.
func (f *format) matches(p *packet, transfers []transfer) bool {
	count, _ := f.follow(p, transfers)
	return count == len(transfers)
}
