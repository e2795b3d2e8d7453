package fabric

import (
	"math/bits"

	"hwsim/hwmodel"
)

// The hardware's protocol is fixed when it is built. To start it late, software keeps
// it idle until Config.ProtocolStart, as the protocol says: by posting only short requests
// (Config.limits), or by having no switch mark, through the level registers.

// IdleLevel returns the highest level that a switch's register holds. With it every
// next hop seems congested, so no output is the root, and none marks.
func (c *Config) IdleLevel() int { return 1<<bits.Len(uint(c.Switch.Buffer)) - 1 }

func (c *Config) marksLate() bool { return c.ProtocolStart > 0 && c.NIC.Needs().IdleUnmarked }

// levelDue returns the output whose true level software writes in time for this
// cycle's decisions. A switch takes one write a cycle.
func (f *Fabric) levelDue() (port int, ok bool) {
	return int(f.now - f.config.ProtocolStart), f.levelDueAt(f.now)
}

func (f *Fabric) levelDueAt(cycle int64) bool {
	return uint64(cycle-f.config.ProtocolStart) < uint64(f.ports) && f.config.marksLate()
}

// writeLevels makes this cycle's write at every switch.
func (f *Fabric) writeLevels() {
	port, _ := f.levelDue()
	for at, s := range f.switches {
		s.Levels[port] = f.config.level(at, port)
	}
	f.nextWrite++
	if port == f.ports-1 {
		f.nextWrite = hwmodel.Never
	}
}

// LevelWrite returns what software writes to a switch's levels in the cycle that is about to run.
func (s *Socket) LevelWrite() (port int, level int32, ok bool) {
	port, ok = s.fabric.levelDue()
	if ok {
		level = s.fabric.config.level(s.place.Index, port)
	}
	return port, level, ok
}
