package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/scenario"
)

// TestMain lets the tests run this binary as the command.
func TestMain(m *testing.M) {
	if os.Getenv("AIMD_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func run(t *testing.T, overrides ...string) *experiment.Result {
	t.Helper()
	s, err := scenario.Load("hotspot.toml", overrides...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := experiment.Run(t.Context(), s, experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAIMDProtectsBystandersAndKeepsTheHotLinkBusy(t *testing.T) {
	const offered, senders = 0.3, 12
	without, with := run(t, "nic.protocol=none"), run(t)
	before, after := without.Traffic[1].Accepted/offered, with.Traffic[1].Accepted/offered
	busy := with.Traffic[0].Accepted * senders
	t.Logf("bystanders keep %.3f, and %.3f without; the hot link is %.3f busy", after, before, busy)
	if before > 0.8 || after < 0.95 || busy < 0.8 {
		t.Error("want 0.95 or more, 0.8 or less without, and a link that is busy for 0.8 or more")
	}
	if with.Twin || !without.Twin {
		t.Error("only the run with AIMD has no RTL twin")
	}
}

func TestItsKeysReachIt(t *testing.T) {
	if kept := run(t, "nic.aimd.queue=1e6").Traffic[1].Accepted; kept > 0.24 {
		t.Errorf("with no marks bystanders still get %.3f", kept)
	}
}

func TestALimitNamesNoOtherProtocolsKey(t *testing.T) {
	limit := run(t, "nic.aimd.queue=1", "traffic.hot.load=0.01", "traffic.rest.load=0.8").Traffic[1].LimitedBy
	if limit == nil || limit.Raise != "nic.protocol" {
		t.Errorf("got %v", limit)
	}
}

func TestWhatItCannotDoIsRefused(t *testing.T) {
	for arguments, want := range map[string]string{
		"gen --out " + t.TempDir() + "/aimd.hwv": "no RTL twin",
		"verify --set unit=nic":                  "no RTL twin",
		"run --hil nic:0=verilator":              "no RTL twin",
		"run --hil switch:0=verilator":           "no RTL twin",
		"run --set nic.protocol_start=100":       "cannot start late",
	} {
		command := exec.Command(os.Args[0], append(strings.Fields(arguments), "hotspot.toml")...)
		command.Env = append(os.Environ(), "AIMD_COMMAND=1")
		output, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v: %s", arguments, command.ProcessState, output)
		}
	}
}
