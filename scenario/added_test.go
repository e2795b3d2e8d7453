package scenario

import (
	"fmt"
	"strings"
	"testing"
)

type pauseKeys struct {
	Threshold int    `toml:"threshold" range:"1 100" unit:"flits"`
	Mode      string `toml:"mode" choices:"soft hard"`
}

type stackKeys struct {
	Depth int `toml:"depth" range:"2 256"`
}

// addTables adds [nic.pause], which is in use with seed 7, and [stack], until the test ends.
func addTables(t *testing.T) {
	before := addedTables
	t.Cleanup(func() { addedTables = before })
	inUse := func(s *Scenario) bool { return s.Seed == 7 }
	AddTable(Table{Path: "nic.pause", Defaults: pauseKeys{10, "soft"}, InUse: inUse, Needs: "seed 7"})
	AddTable(Table{Path: "stack", Defaults: stackKeys{8}, InUse: inUse, Needs: "seed 7", ChecksOnly: true})
}

func TestAnAddedTableIsReadOverriddenAndStored(t *testing.T) {
	addTables(t)
	s := mustParse(t, "[nic.pause]\nthreshold = \"160B\"", "nic.pause.mode=hard", "stack.depth=3")
	stored, err := s.Encode()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []*Scenario{s, mustParse(t, stored)} {
		if Keys[pauseKeys](s) != (pauseKeys{20, "hard"}) || Keys[stackKeys](s).Depth != 3 || !s.Given("stack.depth") {
			t.Errorf("got %v and %v", Keys[pauseKeys](s), Keys[stackKeys](s))
		}
	}
	if words := s.Settable()["nic.pause.mode"]; len(words) != 2 {
		t.Errorf("nic.pause.mode takes %q", words)
	}
	changed := *s
	SetKeys(&changed, stackKeys{5})
	if Keys[stackKeys](s).Depth != 3 || Keys[stackKeys](&changed).Depth != 5 {
		t.Error("SetKeys must change one copy alone")
	}
}

func TestAnUntouchedTableIsStoredOnlyInUse(t *testing.T) {
	addTables(t)
	for seed, lacks := range map[string]string{"seed=1": "seed 7", "seed=7": ""} {
		s := mustParse(t, "", seed)
		stored, _ := s.Encode()
		if strings.Contains(stored, "[nic.pause]") != (lacks == "") || s.Lacks("nic.pause.mode") != lacks {
			t.Errorf("with %s it lacks %q, and is stored as\n%s", seed, s.Lacks("nic.pause.mode"), stored)
		}
		if s.Lacks("stack.depth") == "" {
			t.Errorf("with %s stack.depth is said to affect a run", seed)
		}
	}
}

func TestAnAddedKeyIsChecked(t *testing.T) {
	addTables(t)
	for text, want := range map[string]string{
		"[stack]\ndepth = 1":          "s:2: stack.depth: 1 is out of range",
		"[stack]\ndepht = 4":          `did you mean "depth"`,
		"[stak]\ndepth = 4":           `did you mean "stack"`,
		"threshold = 4":               "did you mean nic.pause.threshold",
		"[nic.pause]\nmode = \"off\"": "s:2: nic.pause.mode",
	} {
		if _, err := Parse("s", text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnIllFormedTableIsRefused(t *testing.T) {
	addTables(t)
	type untagged struct{ Depth int }
	always := func(*Scenario) bool { return true }
	for want, table := range map[string]Table{
		"lower case":    {Path: "switch.mine", Defaults: untagged{}, InUse: always},
		"already":       {Path: "nic.srp", Defaults: untagged{}, InUse: always},
		"a struct":      {Path: "mine", Defaults: &untagged{}, InUse: always},
		"another table": {Path: "mine", Defaults: stackKeys{}, InUse: always},
		"toml tag":      {Path: "mine", Defaults: untagged{}, InUse: always},
	} {
		if got := table.problem(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
