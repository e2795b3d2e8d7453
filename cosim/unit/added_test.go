package unit

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"hwsim/rtl"
	"hwsim/scenario"
)

// addedParams lists them with the units that have them, and a setting that moves each from its default.
var addedParams = []struct {
	addedParam
	units, setting string
}{
	{windowParam, "nic system shaped_nic", "nic.protocol=srp nic.srp.window=100"},
	{exponentialParam, "nic system shaped_nic", "nic.protocol=ecn nic.ecn.backoff=exponential"},
}

func TestAnAddedParameterDefaultsAlikeInBothTwins(t *testing.T) {
	for _, p := range addedParams {
		declaration := regexp.MustCompile(fmt.Sprintf(`parameter int +%s += %d\b`, p.name, p.fallback))
		for name := range strings.FieldsSeq(p.units) {
			source, err := rtl.Files.ReadFile(name + ".sv")
			if err != nil || !declaration.Match(source) {
				t.Errorf("%s.sv does not give %s the default %d (%v)", name, p.name, p.fallback, err)
			}
		}
	}
}

// A vector passes only if the unit that is made from its parameters has just those.
func TestAnAddedParameterIsListedOnlyOffItsDefault(t *testing.T) {
	for _, p := range addedParams {
		unitName, settings := strings.Fields(p.units)[0], strings.Fields(p.setting)
		for listed, overrides := range map[bool][]string{false: settings[:len(settings)-1], true: settings} {
			s, err := scenario.Parse("s", fmt.Sprintf("unit = %q", unitName), overrides...)
			if err != nil {
				t.Fatal(err)
			}
			n, err := For(s)
			if err != nil {
				t.Fatal(err)
			}
			if (n.word(p.name) != "") != listed || (p.read(n, 0, 1e9) != p.fallback) != listed {
				t.Errorf("with %v the parameters are %s", overrides, n.Settings())
			}
		}
	}
}
