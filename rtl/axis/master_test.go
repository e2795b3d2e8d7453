package axis_test

// The responses of AXI4-Lite.
const okay, slaveError = 0, 2

// access is a read or a write, and then its response.
type access struct {
	address, data, strobes, response uint64
	answered                         int // the cycle
}

// channel counts the transfers of one of the five.
type channel struct {
	done  int
	valid bool   // it is offered and not yet taken
	shown uint64 // by a response channel, while valid
}

// master keeps many accesses under way, with a random delay on each channel.
type master struct {
	writes, reads   []*access
	aw, w, b, ar, r channel
	hurried         bool // it has no delays
	lastAnswer      int
}

func (b *block) willing() bool { return b.hurried || b.draws.OneIn(3) }

// offer returns the access that a request channel shows, which is garbage while it is not valid.
func (b *block) offer(c *channel, name string, accesses []*access) *access {
	c.valid = c.valid || c.done < len(accesses) && b.willing()
	b.setBit("s_axil_"+name+"valid", 0, c.valid)
	if c.valid {
		return accesses[c.done]
	}
	return &access{address: b.draws.Uint64(), data: b.draws.Uint64(), strobes: b.draws.Uint64()}
}

func (b *block) driveMaster() {
	b.set("s_axil_awaddr", 0, b.offer(&b.aw, "aw", b.writes).address)
	b.set("s_axil_araddr", 0, b.offer(&b.ar, "ar", b.reads).address)
	written := b.offer(&b.w, "w", b.writes)
	b.set("s_axil_wdata", 0, written.data)
	b.set("s_axil_wstrb", 0, written.strobes)
	// A master may wait for a response before it is ready for it, and may then take long.
	b.setBit("s_axil_bready", 0, b.hurried || b.b.valid && b.draws.OneIn(6))
	b.setBit("s_axil_rready", 0, b.hurried || b.r.valid && b.draws.OneIn(6))
}

func (b *block) watchMaster() {
	if b.responds(&b.b, "b", min(b.aw.done, b.w.done), b.get("s_axil_bresp", 0)) {
		write := b.writes[b.b.done-1]
		write.response, write.answered = b.b.shown, b.now
	}
	if b.responds(&b.r, "r", b.ar.done, b.get("s_axil_rdata", 0)<<2|b.get("s_axil_rresp", 0)) {
		read := b.reads[b.r.done-1]
		read.data, read.response, read.answered = b.r.shown>>2, b.r.shown&3, b.now
	}
	for name, c := range map[string]*channel{"aw": &b.aw, "w": &b.w, "ar": &b.ar} {
		if c.valid && b.high("s_axil_"+name+"ready", 0) {
			c.valid = false
			c.done++
		}
	}
}

// responds holds a response channel to the rules, and tells whether a response is taken.
func (b *block) responds(c *channel, name string, requests int, shown uint64) bool {
	valid := b.high("s_axil_"+name+"valid", 0)
	b.require(!valid || c.done < requests, "%svalid is high before a request is complete", name)
	b.require(!c.valid || valid && shown == c.shown, "channel %s changes before its response is taken", name)
	taken := valid && b.pins["s_axil_"+name+"ready"].Get(b.in.At(0), 0) != 0
	c.valid, c.shown = valid && !taken, shown
	if taken {
		c.done++
		b.lastAnswer = b.now
	}
	return taken
}

func (b *block) startWrite(address uint32, data, strobes uint64) *access {
	b.writes = append(b.writes, &access{address: uint64(address), data: data, strobes: strobes})
	return b.writes[len(b.writes)-1]
}

func (b *block) startRead(address uint32) *access {
	b.reads = append(b.reads, &access{address: uint64(address)})
	return b.reads[len(b.reads)-1]
}

func (b *block) finishAccesses() {
	b.until("every access is answered", func() bool { return b.b.done == len(b.writes) && b.r.done == len(b.reads) })
}

func (b *block) write(address uint32, data uint64) {
	write := b.startWrite(address, data, 0xf)
	b.finishAccesses()
	b.require(write.response == okay, "the write to %#x is refused", address)
}

func (b *block) read(address uint32) uint64 {
	read := b.startRead(address)
	b.finishAccesses()
	b.require(read.response == okay, "the read of %#x is refused", address)
	return read.data
}
