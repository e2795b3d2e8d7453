package scenario

import (
	"reflect"
	"testing"
)

// parseNodes reads a list as one of a network that has all numbers.
func parseNodes(value any) (Nodes, error) {
	var list NodeList
	if err := list.UnmarshalTOML(value); err != nil {
		return nil, err
	}
	return list.expand(&roster{kind: "node", count: maxNodes})
}

func TestNodesInStepsAndLeftOut(t *testing.T) {
	got, err := parseNodes([]any{"0-6, !0-6:3", "8-13:4", "!2"})
	if err != nil || !reflect.DeepEqual(got, Nodes{1, 4, 5, 8, 12}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"!3", "0-4:0", "3:2", "0,!0", "0-3,!1,1"} {
		if got, err := parseNodes(text); err == nil {
			t.Errorf("%s gives %v", text, got)
		}
	}
}
