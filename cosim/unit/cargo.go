package unit

import "hwsim/hwmodel"

// cargo carries the payload that the model's packets leave out.
type cargo struct {
	pool     hwmodel.Pool
	payloads [][]uint64 // by a packet's Ref; 0 is for packets that have none
	unused   []uint32
}

// admit returns a packet with an empty payload.
func (c *cargo) admit() *hwmodel.Packet {
	for len(c.unused) == 0 {
		if c.payloads = append(c.payloads, nil); len(c.payloads) > 1 {
			c.unused = append(c.unused, uint32(len(c.payloads)-1))
		}
	}
	p, last := c.pool.Get(), len(c.unused)-1
	p.Ref, c.unused = c.unused[last], c.unused[:last]
	c.payloads[p.Ref] = c.payloads[p.Ref][:0]
	return p
}

func (c *cargo) release(p *hwmodel.Packet) {
	if p.Ref != 0 {
		c.unused = append(c.unused, p.Ref)
	}
	c.pool.Put(p)
}
