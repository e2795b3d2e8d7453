package verilator

import (
	"fmt"
	"testing"

	"hwsim/internal/cache"
	"hwsim/internal/must"
)

const wantPorts = "[{flits input 22 [{3 1}] [{body 0 8 [{low 0 4 []} {high 4 4 []}]} {dest 8 3 []}]} " +
	"{level output 0 [] []}]"

// This goes through the installed Verilator, whichever form it writes.
func TestElaborate(t *testing.T) {
	const text = `
typedef struct packed { logic [2:0] dest; struct packed { logic [3:0] high, low; } body; } flit_t;
module inner #(parameter N = 1) (input flit_t [N-1:0] flits [3:1], output real level); endmodule
module outer; inner #(.N(2)) u (); endmodule`
	rtl := &Sources{Files: cache.Files{"outer.sv": []byte(text)}}
	inner := must.Get(must.Get(New(t.Context(), nil)).Elaborate(t.Context(), &Program{RTL: rtl, Top: "outer"}))["u"]
	if got := fmt.Sprint(inner.Ports); got != wantPorts || inner.Parameters["N"] != 2 {
		t.Fatalf("got %s, %v", got, inner.Parameters)
	}
	if got := fmt.Sprintln(inner.Ports[0].Field("body.high")); got != "4 4 11 true\n" {
		t.Errorf("body.high is at %s", got)
	}
}

// sampleJSON is that design in the form of later releases, without what hwsim passes over.
const sampleJSON = `{"modulesp": [
{"type":"MODULE","name":"outer","addr":"(A)","stmtsp":[{"type":"CELL","name":"u","modp":"(B)"}]},
{"type":"MODULE","name":"inner__N2","addr":"(B)","stmtsp":[
 {"type":"VAR","name":"flits","dtypep":"(C)","direction":"INPUT"},
 {"type":"VAR","name":"level","dtypep":"(R)","direction":"OUTPUT"}]}],
"miscsp": [
{"type":"UNPACKARRAYDTYPE","addr":"(C)","declRange":"[3:1]","refDTypep":"(D)"},
{"type":"PACKARRAYDTYPE","addr":"(D)","declRange":"[1:0]","refDTypep":"(E)"},
{"type":"STRUCTDTYPE","addr":"(E)","packed":true,"membersp":[
 {"type":"MEMBERDTYPE","name":"dest","refDTypep":"(F)"},{"type":"MEMBERDTYPE","name":"body","refDTypep":"(G)"}]},
{"type":"BASICDTYPE","addr":"(F)","keyword":"logic","range":"2:0"},
{"type":"STRUCTDTYPE","addr":"(G)","packed":true,"membersp":[
 {"type":"MEMBERDTYPE","name":"high","refDTypep":"(H)"},{"type":"MEMBERDTYPE","name":"low","refDTypep":"(H)"}]},
{"type":"BASICDTYPE","addr":"(H)","keyword":"logic","range":"3:0"},
{"type":"BASICDTYPE","addr":"(R)","keyword":"real"}]}`

func TestJSON(t *testing.T) {
	instances := newTree(must.Get(parseJSON([]byte(sampleJSON)))).instancesIn("outer")
	if got := fmt.Sprint(instances["u"].Ports); got != wantPorts {
		t.Errorf("got %s", got)
	}
}

func FuzzTree(f *testing.F) {
	f.Add([]byte(sampleJSON))
	f.Add([]byte(`<a><module name="outer"><instance name="u" defName="outer"/><var name="v" dir="input" dtype_id="1"/>` +
		`</module><refdtype id="1" sub_dtype_id="1"/></a>`))
	f.Fuzz(func(_ *testing.T, text []byte) {
		for _, parse := range []func([]byte) (*node, error){parseJSON, parseXML} {
			if root, err := parse(text); err == nil {
				newTree(root).instancesIn("outer")
			}
		}
	})
}

func TestALaterReleaseIsNamed(t *testing.T) {
	const dotted = "%Error: a.sv:3:9: Parameter-resolved constants must not use dotted references: 'W'"
	for version, want := range map[string]string{
		"Verilator 5.006": ", which reads a parameter of an interface; " +
			"Verilator 5.052 builds such code, and conda-forge has it",
		"Verilator 5.052": "",
	} {
		target := &Target{Tools: &Tools{}}
		target.Tools.Verilator.Version = version
		if got := target.adviseRelease(dotted); got != want {
			t.Errorf("%s: %q", version, got)
		}
	}
}
