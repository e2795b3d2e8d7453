package workload

import (
	"slices"
	"testing"
)

func TestAMessageDoesNotOvertakeAnEarlierOneOfItsSender(t *testing.T) {
	var matches [][2]int
	send, receive := Operation{Kind: Send, Peer: 1}, Operation{Kind: Receive, Rank: 1}
	m := newMail([]Operation{send, send, receive, receive}, func(send, receive int) {
		matches = append(matches, [2]int{send, receive})
	})
	m.send(0)
	m.send(1)
	m.post(2)
	m.post(3)
	m.arrive(1)
	if matches != nil {
		t.Errorf("the later message is matched first: %v", matches)
	}
	m.arrive(0)
	if !slices.Equal(matches, [][2]int{{0, 2}, {1, 3}}) {
		t.Errorf("the matches are %v", matches)
	}
}
