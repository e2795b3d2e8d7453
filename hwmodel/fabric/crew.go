package fabric

import (
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// tilesPerThread is the least work for which a thread is worth its handing over.
	tilesPerThread = 4
	maxThreads     = 8 // each adds an outbox that every tile must read
	// A helper that finds no work this many times goes to sleep.
	patience = 1 << 16
	// A wait for a helper that is this long, and half the window's work, shows that it has lost its core. The caller then works
	// alone for many times as long, so that a busy machine costs little.
	stall   = 300 * time.Microsecond
	penalty = 30
)

// UseThreads lets a large fabric run on up to that many, before the run begins. Its
// results stay the same. Matchers and routings of different switches then run at once.
func (f *Fabric) UseThreads(threads int) {
	for f.follower == nil && len(f.outboxes) < min(threads, maxThreads, len(f.tiles)/tilesPerThread) {
		f.outboxes = append(f.outboxes, f.newOutbox())
	}
}

// crew shares the switch tiles of each window between the caller's thread and helpers. The
// caller waits only for tiles that are under way, so a helper that gets no core holds nothing up.
type crew struct {
	*Fabric
	from, until       int64
	began, aloneUntil time.Time

	open    atomic.Uint64 // the tiles that nobody has taken
	left    atomic.Int32  // those that have not ended
	work    chan struct{} // wakes helpers; nil until there are any
	crash   atomic.Pointer[any]
	over    atomic.Bool
	helpers sync.WaitGroup
}

// run runs a window of these tiles, and of any that the hosts give something to do. It returns them all.
// The hosts and devices are the caller's.
func (c *crew) run(tiles uint64, from, until int64) uint64 {
	var early uint64 // what helpers may run meanwhile
	shared := len(c.outboxes) > 1 && bits.OnesCount64(tiles>>firstSwitchTile) >= 2*tilesPerThread && time.Now().After(c.aloneUntil)
	if shared {
		c.from, c.until, c.began, early = from, until, time.Now(), tiles&^c.leaves>>firstSwitchTile
		c.offer(early)
	}
	if tiles&(1<<hostTile) != 0 {
		c.runHosts(from, until)
		woken, _ := c.outboxes[0].takeDue(from, until)
		tiles |= woken
	}
	rest := tiles >> firstSwitchTile &^ early
	if shared {
		c.offer(rest)
		c.finish()
		return tiles
	}
	for ; rest != 0; rest &= rest - 1 {
		c.tiles[bits.TrailingZeros64(rest)].run(c.outboxes, c.outboxes[0], from, until)
	}
	return tiles
}

// finish takes what is still open, and waits for the rest.
func (c *crew) finish() {
	for c.take(0) {
	}
	start := time.Now()
	for tries := 1; c.left.Load() > 0; tries++ {
		if tries%patience == 0 {
			runtime.Gosched()
		}
	}
	if crash := c.crash.Load(); crash != nil {
		panic(*crash)
	} else if wait := time.Since(start); wait > max(stall, start.Sub(c.began)/2) {
		c.aloneUntil = start.Add(penalty * wait)
	}
}

// take runs an open tile. Threads begin at different ends, so that most tiles stay with one core.
func (c *crew) take(thread int) bool {
	open := c.open.Load()
	if open == 0 {
		return false
	}
	start := (thread + 1) / 2 * 2 * len(c.tiles) / len(c.outboxes)
	open = bits.RotateLeft64(open, -start)
	number := start + bits.TrailingZeros64(open)
	if thread%2 == 1 {
		number = start - 1 - bits.LeadingZeros64(open)
	}
	if bit := uint64(1) << (number & 63); c.open.And(^bit)&bit != 0 {
		c.tiles[number&63].run(c.outboxes, c.outboxes[thread], c.from, c.until)
		c.left.Add(-1)
	}
	return true
}

func (c *crew) offer(tiles uint64) {
	c.left.Add(int32(bits.OnesCount64(tiles)))
	c.open.Or(tiles)
	if c.work == nil {
		c.work = make(chan struct{}, len(c.outboxes)-1)
		for thread := 1; thread < len(c.outboxes); thread++ {
			c.helpers.Go(func() { c.help(thread) })
		}
	}
	for range cap(c.work) - len(c.work) {
		c.work <- struct{}{}
	}
}

func (c *crew) help(thread int) {
	defer func() { // a plug-in's panic is the caller's
		if crash := recover(); crash != nil {
			c.crash.Store(&crash)
			c.left.Add(-1)
		}
	}()
	for range c.work {
		for idle := 0; idle < patience && !c.over.Load(); idle++ {
			if c.take(thread) {
				idle = 0
			}
		}
	}
}

func (c *crew) dismiss() {
	if c.work != nil {
		c.over.Store(true)
		close(c.work)
		c.helpers.Wait()
		c.work = nil
		c.over.Store(false)
	}
}
