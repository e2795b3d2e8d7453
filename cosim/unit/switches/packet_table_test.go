package switches

import (
	"slices"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

const unusedTag = 40

func drawResident(draws *random.Stream, cycle int64) resident {
	id := identity{
		source:      uint32(draws.Below(8)),
		destination: uint32(draws.Below(8)),
		tag:         uint64(draws.Below(unusedTag)),
	}
	f := flow{destination: id.destination, in: uint8(id.source)}
	return resident{packet: new(hwmodel.Packet), identity: id, flow: f, ordered: true, arrived: cycle}
}

// A plain list is the reference, through several growths of the table.
func TestPacketsAreFoundOldestFirstAndOvertakingIsSeen(t *testing.T) {
	const cyclesInOrder = 2000
	all := func(*hwmodel.Packet) bool { return true }
	for seed := range uint64(20) {
		var (
			table packetTable
			list  []resident
		)
		draws := random.New(seed)
		for cycle := int64(0); ; cycle++ {
			r := drawResident(&draws, cycle)
			table.add(r.packet, r.identity, r.flow, r.ordered, r.arrived)
			list = append(list, r)
			if draws.OneIn(3) {
				continue
			}
			pick := list[draws.Below(len(list))]
			oldest := slices.IndexFunc(list, func(r resident) bool { return r.flow == pick.flow })
			if cycle < cyclesInOrder {
				pick = list[oldest]
			}
			want := slices.IndexFunc(list, func(r resident) bool { return r.identity == pick.identity })
			got, _, overtakes := table.take(pick.identity, all)
			if got != list[want].packet || overtakes != (want != oldest) {
				const format = "seed %d, cycle %d: got %+v, overtaking %t; want %+v, %t"
				t.Fatalf(format, seed, cycle, got, overtakes, list[want], want != oldest)
			}
			list = slices.Delete(list, want, want+1)
			if overtakes {
				break
			}
		}
		stranger, _, _ := table.take(identity{tag: unusedTag}, all)
		if stranger != nil || table.count != len(list) {
			t.Errorf("seed %d: found %+v, and counts %d of %d", seed, stranger, table.count, len(list))
		}
	}
}
