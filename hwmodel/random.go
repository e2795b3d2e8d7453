package hwmodel

// xorshift is Marsaglia's 32-bit generator, as in rtl/random.svh. It costs a few gates.
type xorshift uint32

// newXorshift sets generators with one seed apart by multiples of the golden ratio.
func newXorshift(seed uint32, generator int) xorshift {
	return xorshift(seed ^ uint32(generator+1)*0x9e3779b9 | 1)
}

// next returns the state after this one.
func (x xorshift) next() xorshift {
	x ^= x << 13
	x ^= x >> 17
	return x ^ x<<5
}

// scaled turns the state into a number from 0 to n-1.
func (x xorshift) scaled(n int) int { return int(x>>16) * n >> 16 }

// below steps the generator, and draws from 0 to n-1.
func (x *xorshift) below(n int) int {
	*x = x.next()
	return x.scaled(n)
}

// draw steps the generator, and picks a member of a set that is not empty.
func (x *xorshift) draw(candidates Set) int { return candidates.nth(x.below(candidates.Len())) }
