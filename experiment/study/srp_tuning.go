package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

// The published setting of ECN throttles too hard. The study also shows the best that a search finds.

// tuningRun is the fourfold hot spot soon after its start, where that setting does worst.
const tuningRun = fourfold + " warmup=50000 cycles=100000"

// ecnCandidates returns the settings that the search tries, the published one first.
func ecnCandidates() []string {
	setting := func(queue, step, most int) string {
		return fmt.Sprintf("nic.protocol=ecn nic.ecn.queue=%d nic.ecn.step=%d nic.ecn.cap=%d", queue, step, most)
	}
	candidates := []string{setting(500, 16, 640)}
	for _, queue := range []int{500, 250} {
		for _, most := range []int{64, 80, 96, 128} {
			candidates = append(candidates, setting(queue, 16, most), setting(queue, most, most))
		}
	}
	return candidates
}

// tuningCost is the bystanders' latency, provided that they and the hot node keep as much as they do with SRP.
func tuningCost(r *experiment.Result) float64 {
	if kept(r) >= 0.97 && hotBusy(r) >= 0.95 {
		return firstLatency(r)
	}
	return math.Inf(1)
}

// tuneECN returns each candidate's run, and the place of the best.
func tuneECN(l *lab) (runs []*experiment.Result, best int, err error) {
	runs, err = each(l, ecnCandidates(), func(candidate string) (*experiment.Result, error) {
		return l.run("combined.toml", candidate, tuningRun)
	})
	if err != nil {
		return nil, 0, err
	}
	byCost := func(a, b *experiment.Result) int { return cmp.Compare(tuningCost(a), tuningCost(b)) }
	return runs, slices.Index(runs, slices.MinFunc(runs, byCost)), nil
}

// contest is lab.grid with a row for each protocol, and a last one for the tuned ECN.
func contest(l *lab, file string, columns []string) ([][]*experiment.Result, error) {
	_, best, err := tuneECN(l)
	if err != nil {
		return nil, err
	}
	return l.grid(file, append(slices.Clip(protocols), ecnCandidates()[best]), columns)
}

func srpTuning(l *lab) error {
	runs, best, err := tuneECN(l)
	if err != nil {
		return err
	}
	section := figure.Section{
		Title: "Tuning ECN",
		Text: "The fourfold hot spot, from cycle 50,000 to 150,000. The first row is the published setting. The best gives " +
			"the bystanders the least latency, while they keep 0.97 of their throughput and the hot node is 0.95 busy.",
		Table: [][]string{{"setting", "bystanders keep", "their latency", "hot node busy", ""}},
	}
	for i, candidate := range ecnCandidates() {
		r, mark := runs[i], ""
		if i == best {
			mark = "best"
		}
		name := strings.NewReplacer("nic.protocol=ecn ", "", "nic.ecn.", "").Replace(candidate)
		row := []string{name, spell("%.3f", kept(r)), inCycles(firstLatency(r)), spell("%.3f", hotBusy(r)), mark}
		section.Table = append(section.Table, row)
	}
	l.show(section)
	return nil
}

// srpBySenders shows whether a setting that suits forty senders suits other numbers.
func srpBySenders(l *lab) error {
	const overload = 4
	spacings := []int{16, 4, 2}
	hotSpots := values(spacings, func(spacing int) string {
		senders := fmt.Sprintf("1-255:%d", spacing)
		return fmt.Sprintf("%s traffic.hot.sources=%s traffic.rest.sources=0-255,!32,!%s traffic.hot.load=%g",
			tuningRun, senders, senders, overload*float64(spacing)/256)
	})
	runs, err := contest(l, "combined.toml", hotSpots)
	if err != nil {
		return err
	}
	section := figure.Section{
		Title: "Other numbers of senders", Text: "The same fourfold overload, with the ECN that was tuned for forty.",
		Table: [][]string{{"senders", "protocol", "bystanders keep", "their latency", "hot node busy"}},
	}
	for i, spacing := range spacings {
		senders := 256 / spacing
		for p, r := range column(runs, i) {
			section.Table = append(section.Table, []string{
				fmt.Sprint(senders), protocolNames[p], spell("%.3f", kept(r)), inCycles(firstLatency(r)),
				spell("%.3f", float64(senders)*hot(r).Accepted),
			})
		}
	}
	l.show(section)
	return nil
}
