package hwmodel

// Departure is a packet that leaves an input, sent or dropped. Either way, its owner returns the packet's credits
// to the sender at that input, DepartureDelay cycles later.
type Departure struct {
	Packet  *Packet // a sent one has its new lane, mark and budget
	In, Out uint8   // Out means nothing for a dropped packet
	Lane    uint8   // the lane that gets its credits back, or NoLane
	Plane   uint8   // of the crossbar
	Delay   uint16  // cycles in the output buffer
	Switch  uint16  // its place among those of its Pool
}

// NoLane marks a NACK that the switch made itself: it took no credits.
const NoLane = MaxLanes

// Departures lists what the switches of a Pool have done. The packets now belong to their owner.
type Departures struct{ Sent, Dropped []Departure }

// Clear empties the lists, once the owner has carried their packets away.
func (d *Departures) Clear() {
	d.Sent = d.Sent[:0]
	d.Dropped = d.Dropped[:0]
}
