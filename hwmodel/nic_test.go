package hwmodel_test

import (
	"fmt"
	"testing"

	"hwsim/hwmodel"
)

// A message of two packets under SRP, whose second packet is dropped. The lanes are
// for replies (0), reservations (1), lossless data (2) and speculation (3).
func ExampleSRP() {
	lanes := hwmodel.Lanes{Count: 4, ClassStarts: 0b1111, Control: 2, Speculative: true}
	config := &hwmodel.NICConfig{
		Link: hwmodel.Link{MaxPacket: 4, Buffer: 64, Lanes: lanes}, Slots: 2, Counting: true,
		Protocol: hwmodel.SRP{ChunkPackets: 2, Window: 1, TimeBits: 10},
		Tags:     hwmodel.NewTagFormat(2, 2, 10, 4, 1),
	}
	var pool hwmodel.Pool
	var assembly hwmodel.Assembly
	source, destination := hwmodel.NewNIC(config, 0, &pool), hwmodel.NewNIC(config, 1, &pool)
	kinds := []string{"data", "NACK", "ACK", "reserve", "grant", "done"}
	deliver := func(now int64, p *hwmodel.Packet, to *hwmodel.NIC) {
		fmt.Printf("%s on lane %d\n", kinds[p.Kind], p.Lane)
		if _, err := to.Receive(now, p, &assembly); err != nil {
			fmt.Println(err)
		}
	}

	source.Admit(0, 0, 0, &hwmodel.Work{Destination: 1, Flits: 8, Lane: 2})
	for now := range int64(40) {
		p, _ := source.Issue(now)
		switch {
		case p == nil:
		case p.Lane == 3 && config.Tags.Index(p.Tag) == 1: // as a switch would drop it
			p.Answer(p, hwmodel.Nack)
			deliver(now, p, &source)
		default:
			deliver(now, p, &destination)
		}
		if now < 10 { // replies take a while
			continue
		}
		if reply, _ := destination.Issue(now); reply != nil {
			deliver(now, reply, &source)
		}
	}
	fmt.Println("slots in use:", source.Used(0))
	// Output:
	// reserve on lane 1
	// data on lane 3
	// NACK on lane 0
	// grant on lane 0
	// data on lane 2
	// ACK on lane 0
	// done on lane 0
	// slots in use: 0
}

// renamed is a protocol that only looks like a built-in one.
type renamed struct{ hwmodel.ECN }

func TestClassesAndTwinsFollowTheProtocol(t *testing.T) {
	for _, c := range []struct {
		config  hwmodel.NICConfig
		classes int
		twin    bool
	}{
		{hwmodel.NICConfig{}, 0, true},
		{hwmodel.NICConfig{Counting: true}, 1, true},
		{hwmodel.NICConfig{Protocol: hwmodel.ECN{}}, 1, true},
		{hwmodel.NICConfig{Protocol: hwmodel.SRP{}, Counting: true}, 2, true},
		{hwmodel.NICConfig{Protocol: renamed{}}, 1, false},
	} {
		if c.config.ControlClasses() != c.classes || c.config.HasTwin() != c.twin {
			t.Errorf("%+v: got %d classes, twin %t", c, c.config.ControlClasses(), c.config.HasTwin())
		}
	}
}
