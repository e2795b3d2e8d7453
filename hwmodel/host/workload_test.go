package host_test

import (
	"slices"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// listener notes the IDs that it is told of.
type listener struct{ sent, ended []int }

func (l *listener) Sent(_ *host.QueuePair, m traffic.Message) { l.sent = append(l.sent, m.ID) }

func (l *listener) Ended(_ *host.QueuePair, m traffic.Message, _ host.Outcome) {
	l.ended = append(l.ended, m.ID)
}

// run runs a workload that does all of its posting at the start, or from its alarms.
func run(t *testing.T, start func(*host.Group), overrides ...string) (*listener, *experiment.Result, error) {
	l := &listener{}
	host.Workloads["test"] = func(g *host.Group) host.Workload {
		start(g)
		return l
	}
	s, err := scenario.Parse("test", `traffic = [{pattern = "test", sources = "0-3", message = 500}]`, overrides...)
	if err != nil {
		return nil, nil, err
	}
	result, err := experiment.Run(t.Context(), s, experiment.Options{})
	return l, result, err
}

func TestAWorkloadIsToldOfEachMessageOnceAndAFlowKeepsItsOrder(t *testing.T) {
	settings := []string{"nic.protocol=none", "nic.protocol=srp", "nic.profile=rdma", "nic.isolation=justitia"}
	for _, setting := range settings {
		l, result, err := run(t, func(g *host.Group) {
			g.Post(0, traffic.Message{ID: 3, Created: 90000, Destination: 5, Flits: 1})
			g.Post(0, traffic.Message{ID: 1, Destination: 5, Flits: 500})
			g.Post(0, traffic.Message{ID: 2, Destination: 5, Flits: 500})
			g.SetAlarm(2e6, func() { g.Post(1, traffic.Message{ID: 4, Destination: 5, Flits: 1}) })
		}, setting)
		if err != nil {
			t.Fatal(err)
		}
		if want := []int{1, 2, 3, 4}; !slices.Equal(l.sent, want) || !slices.Equal(l.ended, want) {
			t.Errorf("%s: sent %v, and ended %v", setting, l.sent, l.ended)
		}
		if result.Completion == nil || *result.Completion < 2e6 {
			t.Errorf("%s: the run does not wait for the alarm's message", setting)
		}
	}
}

func TestWhatAWorkloadMayNotDoIsNamed(t *testing.T) {
	post := func(source int, messages ...traffic.Message) func(*host.Group) {
		return func(g *host.Group) { g.PostAll(source, messages) }
	}
	for want, start := range map[string]func(*host.Group){
		"node 4, which is none of its sources": post(4, traffic.Message{Flits: 1}),
		"node 16, which does not exist":        post(0, traffic.Message{Destination: 16, Flits: 1}),
		"0 flits; want 1 to 500":               post(0, traffic.Message{}),
		"501 flits; want 1 to 500":             func(g *host.Group) { g.QueuePairs(0)[0].Post(traffic.Message{Flits: 501}) },
		"cycle 0 after cycle 9":                post(0, traffic.Message{Created: 9, Flits: 1}, traffic.Message{Flits: 1}),
	} {
		if _, _, err := run(t, start); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, _, err := run(t, post(0), "traffic.main.outstanding=1"); err == nil {
		t.Error("a workload takes the key outstanding")
	}
}

func TestAWorkloadThatPostsNothingEnds(t *testing.T) {
	_, result, err := run(t, func(*host.Group) {})
	if err != nil || result.Unfinished {
		t.Errorf("%v: %+v", err, result)
	}
}

// quitter is a Job that never posts its one message.
type quitter struct{ listener }

func (*quitter) Unfinished() int64 { return 1 }
func (*quitter) Waiting() string   { return "rank 2 waits for a sign" }

func TestAJobThatStopsEarlyIsNotComplete(t *testing.T) {
	host.Workloads["quitter"] = func(*host.Group) host.Workload { return &quitter{} }
	for _, lengths := range []string{"", "cycles = 100\n"} {
		s, err := scenario.Parse("test", lengths+`traffic = [{pattern = "quitter"}, {load = 0.01}]`)
		if err == nil {
			_, err = experiment.Run(t.Context(), s, experiment.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), "never finish, with 1 of its operations left: rank 2 waits") {
			t.Errorf("got %v", err)
		}
	}
}
