package axis

import "hwsim/cosim/pins"

// unasked is the bit of the pin write_error for an answer to no write. The bits below it hold bresp.
const unasked = 4

// awaitWrites runs until the design has answered the writes to its registers that follow a reset.
func (b *bench) awaitWrites() {
	if b.Writes == 0 {
		return
	}
	written, response := wordOf(b.bus, "written"), wordOf(b.bus, "write_error")
	done := uint64(0)
	for since := b.now; b.going() && done < uint64(b.Writes); {
		b.send(shortestBatch/4, func(in pins.Frame) { in[watchWord], in[readyWord] = 1, all })
		b.sync()
		now := b.latest()
		switch {
		case now[response]&unasked != 0:
			const text = "bvalid is high, though no write that the design has taken awaits an answer"
			b.found(b.unwaivable(registers, text))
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
