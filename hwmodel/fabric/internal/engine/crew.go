package engine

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
	// maxThreads is low, since each adds an outbox that every tile must read.
	maxThreads = 8
	// patience is how often a worker looks for a tile in vain before it goes to sleep.
	patience = 1 << 16
	// A wait for a worker of over stall, and over half the window's work, shows that it has lost its core.
	// The caller then works alone for penalty times as long, so that a busy machine costs little.
	stall   = 300 * time.Microsecond
	penalty = 30
)

// UseThreads lets a large network run on up to that many, before the run begins.
func (e *Engine) UseThreads(threads int) {
	if e.tiles[0].watch != nil {
		return
	}
	for len(e.outboxes) < min(threads, maxThreads, len(e.tiles)/tilesPerThread) {
		o := e.newOutbox()
		o.meter = e.own.meter
		e.outboxes = append(e.outboxes, o)
	}
}

// crew shares the switch tiles of each window between the caller's thread and workers. The
// caller waits only for tiles that are under way, so a worker that gets no core holds nothing up.
type crew struct {
	engine            *Engine
	from, until       int64 // the window
	began, aloneUntil time.Time

	open    atomic.Uint64 // the tiles that nobody has taken
	left    atomic.Int32  // those that have not ended
	work    chan struct{} // wakes workers; nil while there are none
	crash   atomic.Pointer[any]
	over    atomic.Bool
	workers sync.WaitGroup
}

// run runs a window of these tiles, and of any that the nodes give something to do. It returns them all.
func (c *crew) run(tiles uint64, from, until int64) uint64 {
	e := c.engine
	var early uint64 // the switch tiles that need not wait for the nodes
	shared := len(e.outboxes) > 1 && c.worthSharing(tiles)
	if shared {
		c.from, c.until = from, until
		c.began = time.Now()
		early = (tiles &^ e.leaves) >> firstSwitchTile
		c.offer(early)
	}
	if tiles&(1<<nodeTile) != 0 {
		e.config.RunNodes(from, until)
		woken, _ := e.own.takeDue(from, until)
		tiles |= woken
	}
	rest := (tiles >> firstSwitchTile) &^ early
	if shared {
		c.offer(rest)
		c.finish()
		return tiles
	}
	for ; rest != 0; rest &= rest - 1 {
		e.tiles[bits.TrailingZeros64(rest)].run(e.outboxes, e.own, from, until)
	}
	return tiles
}

func (c *crew) worthSharing(tiles uint64) bool {
	return bits.OnesCount64(tiles>>firstSwitchTile) >= 2*tilesPerThread && time.Now().After(c.aloneUntil)
}

// offer opens tiles to the workers, and starts them if need be.
func (c *crew) offer(tiles uint64) {
	c.left.Add(int32(bits.OnesCount64(tiles)))
	c.open.Or(tiles)
	if c.work == nil {
		threads := len(c.engine.outboxes)
		c.work = make(chan struct{}, threads-1)
		for thread := 1; thread < threads; thread++ {
			c.workers.Go(func() { c.serve(thread) })
		}
	}
	for range cap(c.work) - len(c.work) {
		c.work <- struct{}{}
	}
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
	}
	if wait := time.Since(start); wait > max(stall, start.Sub(c.began)/2) {
		c.aloneUntil = start.Add(penalty * wait)
	}
}

// take tries to run an open tile, and tells whether there was any.
func (c *crew) take(thread int) bool {
	open := c.open.Load()
	if open == 0 {
		return false
	}
	e, number := c.engine, c.nearest(thread, open)
	bit := uint64(1) << number
	before := c.open.And(^bit)
	if before&bit != 0 {
		e.tiles[number].run(e.outboxes, e.outboxes[thread], c.from, c.until)
		c.left.Add(-1)
	}
	return true
}

// nearest chooses among open tiles. Threads begin at different places, odd ones going down and even ones up,
// so that most tiles stay with one core.
func (c *crew) nearest(thread int, open uint64) (number int) {
	start := (thread + 1) / 2 * 2 * len(c.engine.tiles) / len(c.engine.outboxes)
	open = bits.RotateLeft64(open, -start)
	if thread%2 == 1 {
		return (start - 1 - bits.LeadingZeros64(open)) & (maxTiles - 1)
	}
	return (start + bits.TrailingZeros64(open)) & (maxTiles - 1)
}

// serve is a worker's life.
func (c *crew) serve(thread int) {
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

// Pause ends the workers. The next window starts new ones.
func (e *Engine) Pause() {
	c := &e.crew
	if c.work == nil {
		return
	}
	c.over.Store(true)
	close(c.work)
	c.workers.Wait()
	c.work = nil
	c.over.Store(false)
}
