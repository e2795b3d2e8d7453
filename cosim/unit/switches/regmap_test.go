package switches

import (
	"cmp"
	"slices"
	"testing"

	"hwsim/cosim/regmap"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/internal/must"
	"hwsim/scenario"
)

const switchWithEveryRegister = `
switch = {ports = 5, buffer = 100, rules = 3, address_bits = 7, lane_weights = [1, 2]}
network.routing = "circuit"`

// Ones are written everywhere. What the model then holds must be the declared registers, with their declared bits.
func TestTheModelHasTheDeclaredRegisters(t *testing.T) {
	s := must.Get(scenario.Parse("test", switchWithEveryRegister))
	params := must.Get(unit.For(s)).Params
	params = append(params, fallsParam.Params(1)...)
	twin := must.Get(must.Get(unit.Find("switch")).New(params)).NewGenerator(s).Twin.(*switchTwin)
	twin.EarlyDrop = true // so that it lists its levels
	for bank := range 16 {
		for index := range 20 {
			twin.store(twin.core, access{bank, index, ^uint64(0)})
		}
	}
	sizes := regmap.Sizes{Ports: 5, Lanes: 2, Rules: 3, Buffer: 100, AddrBits: 7, ViaBits: twin.Format.ViaBits}
	var want []access
	for _, r := range regmap.All {
		for n := range r.Count(sizes) {
			if width := r.Width(sizes); !r.Counter && width > 0 {
				want = append(want, access{r.Bank, r.Index + n, hwmodel.Mask(width)})
			}
		}
	}
	got := twin.writes(&twin.core.Registers)
	slices.SortFunc(got, func(a, b access) int { return cmp.Or(a.bank-b.bank, a.index-b.index) })
	if !slices.Equal(got, want) {
		t.Errorf("the model holds\n%x, and the map declares\n%x", got, want)
	}
}
