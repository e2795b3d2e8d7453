package scenario

import "hwsim/hwmodel"

// controlTrip is the round trip by which DCQCN and NSCC are sized. Queues of a few packets come and go at any load, so
// on short links it is that of several packets.
func (scale Scale) controlTrip() int { return max(scale.RoundTrip, 32*scale.Packet) }

// rampOfMarks returns marks whose probability rises from 0 at one queue to the given one at another, and is then 1.
// Any output marks, whether it is the root of the congestion or not. The table is that of the keys.
func rampOfMarks(table string, queue, full int, probability float64) (hwmodel.Marking, error) {
	const widestSpan = 1e9
	marking := hwmodel.Marking{Queue: queue, Low: maxBuffer, High: maxBuffer}
	if full < queue {
		return marking, BadKey(table+".full", "%d flits are below %s.queue, %d", full, table, queue)
	}
	if full > queue {
		marking.Span = int(min(float64(full-queue)/probability, widestSpan))
		marking.Full = full
	}
	return marking, nil
}
