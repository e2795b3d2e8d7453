package nic

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/rtl"
	"hwsim/scenario"
)

// addedParams lists them, each with its protocol and a setting that moves it from its default.
var addedParams = []struct {
	unit.AddedParam
	protocol, setting string
	moved             func(hwmodel.Protocol) bool
}{
	{windowParam, "nic.protocol=srp", "nic.srp.window=100", func(p hwmodel.Protocol) bool {
		return p.(hwmodel.SRP).Window != 1
	}},
	{exponentialParam, "nic.protocol=ecn", "nic.ecn.backoff=exponential", func(p hwmodel.Protocol) bool {
		return p.(hwmodel.ECN).Exponential
	}},
}

func TestAnAddedParameterDefaultsAlikeInBothTwins(t *testing.T) {
	for _, p := range addedParams {
		declaration := regexp.MustCompile(fmt.Sprintf(`parameter int +%s += %d\b`, p.Name, p.Default))
		source, err := rtl.Files.ReadFile("nic_parameters.svh")
		if err != nil || !declaration.Match(source) {
			t.Errorf("the RTL does not give %s the default %d (%v)", p.Name, p.Default, err)
		}
	}
}

// A vector passes only if the unit that is made from its parameters has just those.
func TestAnAddedParameterIsListedOnlyOffItsDefault(t *testing.T) {
	for _, p := range addedParams {
		for listed, overrides := range map[bool][]string{false: {p.protocol}, true: {p.protocol, p.setting}} {
			s, err := scenario.Parse("s", `unit = "nic"`, overrides...)
			if err != nil {
				t.Fatal(err)
			}
			n, err := unit.For(s)
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(n.Settings(), " "+p.Name+"=") != listed {
				t.Errorf("with %v the parameters are %s", overrides, n.Settings())
			}
			if protocol := n.NewModel().Twin.(*nicTwin).Protocol; p.moved(protocol) != listed {
				t.Errorf("with %v the twin has %+v", overrides, protocol)
			}
		}
	}
}
