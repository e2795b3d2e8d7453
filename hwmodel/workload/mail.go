package workload

// mail matches the sends of a Schedule with its receives, as MPI does. A message takes the first receive that fits
// it, and a receive the first message. Messages from one rank to another do not overtake each other.
type mail struct {
	operations []Operation
	onMatch    func(send, receive int)

	boxes    map[envelope]*mailbox // one for each that some receive has
	underWay map[[2]int32][]int    // sends, by their rank and peer
	arrived  []bool                // by send
	matched  []bool                // likewise
	posted   []int                 // by receive: how many were before it
	posts    int
}

// envelope is what a receive asks for.
type envelope struct {
	rank, peer int32
	tag        int64
}

// mailbox holds the receives that wait, and the messages that came early. Another may since have taken some of those.
type mailbox struct{ receives, sends []int }

func newMail(operations []Operation, onMatch func(send, receive int)) *mail {
	count := len(operations)
	m := &mail{
		operations: operations, onMatch: onMatch, boxes: map[envelope]*mailbox{}, underWay: map[[2]int32][]int{},
		arrived: make([]bool, count), matched: make([]bool, count), posted: make([]int, count),
	}
	for place := range operations {
		if op := &operations[place]; op.Kind == Receive && m.boxOf(place) == nil {
			m.boxes[envelope{op.Rank, op.Peer, op.Tag}] = &mailbox{}
		}
	}
	return m
}

func (m *mail) boxOf(receive int) *mailbox {
	op := &m.operations[receive]
	return m.boxes[envelope{op.Rank, op.Peer, op.Tag}]
}

// boxesFor returns those that a message fits.
func (m *mail) boxesFor(send int) (boxes []*mailbox) {
	op := &m.operations[send]
	for _, peer := range [...]int32{op.Rank, Any} {
		for _, tag := range [...]int64{op.Tag, Any} {
			if box := m.boxes[envelope{op.Peer, peer, tag}]; box != nil {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

func (m *mail) route(send int) [2]int32 {
	return [2]int32{m.operations[send].Rank, m.operations[send].Peer}
}

// send notes that a message sets out.
func (m *mail) send(place int) {
	route := m.route(place)
	m.underWay[route] = append(m.underWay[route], place)
}

// arrive takes a message that has been delivered. It waits for any that it has overtaken.
func (m *mail) arrive(send int) {
	m.arrived[send] = true
	route := m.route(send)
	sends := m.underWay[route]
	for len(sends) > 0 && m.arrived[sends[0]] {
		m.offer(sends[0])
		sends = sends[1:]
	}
	if len(sends) == 0 {
		delete(m.underWay, route)
	} else {
		m.underWay[route] = sends
	}
}

// offer gives a message to the receive that was posted first, or else keeps it.
func (m *mail) offer(send int) {
	boxes := m.boxesFor(send)
	var first *mailbox
	for _, box := range boxes {
		if len(box.receives) > 0 && (first == nil || m.posted[box.receives[0]] < m.posted[first.receives[0]]) {
			first = box
		}
	}
	if first != nil {
		m.match(send, first.receives[0])
		first.receives = first.receives[1:]
		return
	}
	for _, box := range boxes {
		box.sends = append(box.sends, send)
	}
}

// post gives a receive the first message that has come early, or else keeps it.
func (m *mail) post(receive int) {
	box := m.boxOf(receive)
	for len(box.sends) > 0 {
		send := box.sends[0]
		box.sends = box.sends[1:]
		if !m.matched[send] {
			m.match(send, receive)
			return
		}
	}
	m.posted[receive] = m.posts
	m.posts++
	box.receives = append(box.receives, receive)
}

func (m *mail) match(send, receive int) {
	m.matched[send] = true
	m.onMatch(send, receive)
}

// waitingFor takes out the operations that one which has not started could match. It is for a run that has ended.
func (m *mail) waitingFor(place int) (waiting []int) {
	switch m.operations[place].Kind {
	case Send:
		for _, box := range m.boxesFor(place) {
			waiting = append(waiting, box.receives...)
			box.receives = nil
		}
	case Receive:
		box := m.boxOf(place)
		for _, send := range box.sends {
			if !m.matched[send] {
				waiting = append(waiting, send)
			}
		}
		box.sends = nil
	}
	return waiting
}
