package hwmodel

// A pipelined switch matches trains: runs of packets from one VOQ, which leave back to back. A queue can be matched
// only once in SettleDelay cycles, so short packets need them to fill a link. No packet ever waits for one to form.

// longTrain is the length in flits from which a train takes no more packets.
const longTrain = 8

// TrainFlits returns that length, or 1 if the buffer is too small for trains.
func (c *SwitchConfig) TrainFlits() int {
	if c.Buffer-c.MaxPacket < 2*longTrain {
		return 1
	}
	return longTrain
}

// trainQueues is the twin of rtl/train_queues.sv, for one source at all inputs. The hardware forms trains as packets
// arrive. The model finds the same ones as they leave.
type trainQueues struct {
	resting   portSets // by output, the inputs whose VOQ has a match that has not settled
	settledAt []int64  // by VOQ, when its last match did
}

// rest keeps a queue from requesting, until wake.
func (s *source) rest(in, out int) {
	if s.isFIFO() {
		s.resting.Add(in)
	} else {
		s.trains.resting.at(out).Add(in)
	}
}

func (s *source) wake(now int64, in, out int) {
	s.trains.resting.at(out).Remove(in)
	if s.isFIFO() {
		s.resting.Remove(in)
		s.expiry = min(s.expiry, now-1) // its budget has not been looked at meanwhile
	}
}

// restingAt returns the inputs whose queue for an output rests.
func (s *source) restingAt(out int) Set { return s.resting | *s.trains.resting.at(out) }

// joins tells whether a packet is in the train of those before it in its queue, which have that many flits.
// A train is closed once it is at the front.
func (s *Switch) joins(from *source, in, out int, p *Packet, flits int) bool {
	if flits >= s.pipeline.trainFlits || from.isFIFO() {
		return false
	}
	arrived := p.deadline - int64(p.Budget)
	return arrived < from.trains.settledAt[out*from.stride+in]
}

// offersOneFlit tells whether a queue's front train is a single flit.
func (s *Switch) offersOneFlit(from *source, in, out int) bool {
	q := from.queue(in, out)
	p := q.Front()
	return p.Length == 1 && (p == q.tail || !s.joins(from, in, out, p.next, 1))
}

// startTrain sends the first packet of the train that a match is for, takes the others off its queue, and
// returns the cycles for which it holds its ports.
func (s *Switch) startTrain(now int64, class, in, out int) (held int) {
	pl := s.pipeline
	from, place := s.sourceInTurn(class, in, out)
	first := s.send(now, from, 0, in, out)
	s.held--
	flits := int(first.Length)
	if !from.isFIFO() {
		q := from.queue(in, out)
		for !q.Empty() && s.joins(from, in, out, q.Front(), flits) {
			p := from.pop(in, out)
			p.Lane = first.Lane
			if s.marker != nil {
				s.mark(now, &s.credits[p.Lane], out, p)
			}
			pl.followers.add(now+int64(flits), from.lane, in, out, p)
			flits += int(p.Length)
		}
		from.trains.settledAt[out*from.stride+in] = now + SettleDelay
	}

	held = max(flits, pl.shortestHold)
	*s.first.inputOf.at(out) = uint8(in)
	if held > 1 {
		s.first.connect(in, out, now+int64(held))
		s.nextRelease = min(s.nextRelease, now+int64(held))
	}
	if s.countsQueues {
		s.countTrain(now, from, in, out, flits)
	}

	// If the ports are held until the train is paid for, that can be done at once, unless something looks at the
	// queue or the credits meanwhile. Drops, a FIFO's next packet, weights and the guard do.
	watched := from.isFIFO() || s.sharer != nil || (pl.guard.ending | pl.guard.favoured).Has(out)
	if held >= PayDelay && now >= pl.settledAt && !watched {
		s.movePointers(from, class, place, in, out)
		s.credits[first.Lane].spend(out, flits, s.creditsToStart)
		return held
	}
	if held < PayDelay {
		pl.settledAt = now + SettleDelay
	}
	from.rest(in, out)
	o := pl.outcomes.add()
	*o = outcome{
		cycle: now, from: from, flits: uint16(flits), in: uint8(in), out: uint8(out),
		lane: first.Lane, class: uint8(class), place: uint8(place),
	}
	if s.sharer != nil {
		o.inQuota = s.chargeTrain(int(first.Lane), out, flits)
	}
	return held
}

// countTrain tells the marker and the routing that a train has left its queue.
func (s *Switch) countTrain(now int64, from *source, in, out, flits int) {
	if s.Marking.Span > 0 {
		s.marker.redraw(out)
	}
	if from.lane == NoLane {
		s.addLoad(now+1, 0, out, flits)
	}
	s.countQueued(from, in, out, -flits)
}

// followers holds the packets that have been matched, and wait for the earlier ones of their trains.
type followers struct {
	count    int
	due      [longTrain]Set // in each of the coming cycles, the outputs at which one begins
	byOutput perPort[struct {
		Queue
		in, lane uint8
	}]
}

func (f *followers) add(cycle int64, lane uint8, in, out int, p *Packet) {
	f.count++
	f.due[cycle&(longTrain-1)].Add(out)
	train := f.byOutput.at(out)
	train.in, train.lane = uint8(in), lane
	train.Push(p)
}

// sendFollowers sends those of this cycle, and returns the next cycle that has any.
func (s *Switch) sendFollowers(now int64) (next int64) {
	f := &s.pipeline.followers
	due := &f.due[now&(longTrain-1)]
	for out := range due.All() {
		train := f.byOutput.at(out)
		s.Sent = append(s.Sent, Departure{})
		d := &s.Sent[len(s.Sent)-1]
		d.Packet = train.Pop()
		d.In, d.Out = train.in, uint8(out)
		d.Lane = train.lane
		d.Switch = s.place
		f.count--
		s.held--
	}
	*due = 0
	if f.count == 0 {
		return Never
	}
	for next = now + 1; f.due[next&(longTrain-1)] == 0; next++ {
	}
	return next
}
