package experiment

import (
	"fmt"
	"io"
	"strings"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// starvedShare is the share of its group's mean throughput under which a source is starved.
const starvedShare = 0.05

// starvedSources names the sources that got next to nothing through, though all of the group are alike.
func starvedSources(s *scenario.Scenario, group *traffic.Group, ledger *fabric.GroupLedger) (names []string) {
	const fewestClumps = 30 // of the mean source, for chance to be no explanation
	mean := acceptedFlits(ledger) / float64(len(group.Sources))
	if finite(group) || mean < fewestClumps*clump(group) {
		return nil
	}
	for _, source := range group.Sources {
		if float64(ledger.Accepted[source]) < starvedShare*mean {
			names = append(names, s.NodeName(source))
		}
	}
	return names
}

func (r *Result) writeStarved(w io.Writer) {
	const few = 8
	for _, g := range r.Traffic {
		if g.Starved == nil {
			continue
		}
		names := strings.Join(g.Starved[:min(len(g.Starved), few)], ", ")
		if len(g.Starved) > few {
			names += fmt.Sprintf(" and %d more", len(g.Starved)-few)
		}
		fmt.Fprintf(w, "STARVED: %s: %s got under %.0f%% of the mean throughput; ", g.Name, names, 100*starvedShare)
		fmt.Fprintln(w, "see Starvation in docs/switch.md.")
	}
}
