package unit

import (
	"slices"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// A plain list is the reference, through several growths of the tables.
func TestGuestsAreFoundOldestFirstAndOvertakingIsSeen(t *testing.T) {
	all := func(*hwmodel.Packet) bool { return true }
	for seed := range uint64(20) {
		var (
			inside guests
			list   []guest
		)
		draws := random.New(seed)
		for cycle := int64(0); ; cycle++ {
			g := guest{
				packet: new(hwmodel.Packet), identity: identity{source: uint32(draws.Below(8)), destination: uint32(draws.Below(8)), tag: uint64(draws.Below(40))},
				ordered: true, came: cycle,
			}
			g.flow = flow{destination: g.identity.destination, in: uint8(g.identity.source)}
			inside.add(g.packet, g.identity, g.flow, g.ordered, g.came)
			if list = append(list, g); draws.OneIn(3) {
				continue
			}
			pick := list[draws.Below(len(list))]
			oldest := slices.IndexFunc(list, func(g guest) bool { return g.flow == pick.flow })
			if cycle < 2000 {
				pick = list[oldest]
			}
			want := slices.IndexFunc(list, func(g guest) bool { return g.identity == pick.identity })
			got, _, overtakes := inside.take(pick.identity, all)
			if got != list[want].packet || overtakes != (want != oldest) {
				t.Fatalf("seed %d, cycle %d: got %+v, overtaking %t; want %+v, %t", seed, cycle, got, overtakes, list[want], want != oldest)
			} else if list = slices.Delete(list, want, want+1); overtakes {
				break
			}
		}
		if stranger, _, _ := inside.take(identity{tag: 40}, all); stranger != nil || inside.count != len(list) {
			t.Errorf("seed %d: found %+v, and counts %d of %d", seed, stranger, inside.count, len(list))
		}
	}
}
