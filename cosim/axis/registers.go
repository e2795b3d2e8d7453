package axis

import "hwsim/cosim/pins"

// awaitWrites runs until the design has answered the writes to its registers that follow a reset.
func (b *bench) awaitWrites() {
	if b.Writes == 0 {
		return
	}
	written, response := wordOf(b.bus, "written"), wordOf(b.bus, "bresp")
	done := uint64(0)
	for since := b.now; b.going() && done < uint64(b.Writes); {
		b.send(shortestBatch/4, func(in pins.Frame) { in[watchWord], in[readyWord] = 1, all })
		b.sync()
		now := b.latest()
		switch {
		case now[response] != 0:
			const text = "write %d is answered with the error bresp = %d"
			b.found(b.unwaivable(registers, text, now[written], now[response]))
		case now[written] > done:
			done, since = now[written], b.now
		case b.now-since > b.Timeout:
			b.found(b.unwaivable(registers, "write %d has no answer after %d cycles", done, b.Timeout))
		}
	}
}
