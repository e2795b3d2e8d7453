package prove

import (
	"context"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"

	"hwsim/fault"
	"hwsim/internal/aig"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// modelChecker asks ABC about a circuit. Its IC3 finds lemmas by itself, which a user's design comes without.
type modelChecker struct {
	*aig.Circuit // as FromReset gives it
	abc          *tool.Tool
}

func newModelChecker(circuit *aig.Circuit) (*modelChecker, error) {
	abc, err := tool.Find("yosys-abc", "yosys")
	return &modelChecker{circuit, abc}, err
}

// reach returns a run that makes a literal high in its last cycle, or nil if none ever does.
// Each cycle is a 0 or a 1 for each input.
func (m *modelChecker) reach(ctx context.Context, goal aig.Literal) (run []string, err error) {
	if goal == aig.Low {
		return nil, nil
	}
	work, remove, err := cache.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	defer remove()
	if err := (cache.Files{"goal.aig": m.AIGER(goal)}).Write(work); err != nil {
		return nil, err
	}
	answer, err := m.abc.Run(ctx, work, "-s", "-q", "read_aiger goal.aig; strash; dc2; pdr; write_cex -a run")
	if err != nil || strings.Contains(answer, "Property proved") {
		return nil, err
	}
	text, _ := os.ReadFile(filepath.Join(work, "run")) // if there is none, its answer says why
	witness, _, _ := strings.Cut(string(text), "#")
	lines := strings.Fields(witness) // the first state, and then the cycles
	if len(lines) < 2 || len(lines[1]) != len(m.Inputs[""]) {
		return nil, fault.Unchecked.Errorf("%s answers %.200q", m.abc.Name, answer)
	}
	return lines[1:], nil
}

// trace returns the values that some outputs have in a run, as Result.Trace has them.
func (m *modelChecker) trace(run []string, names ...string) [][]string {
	rows := [][]string{append([]string{"cycle"}, names...)}
	simulation := m.Simulate(func() bool { return false })
	for cycle, values := range run {
		for i, input := range m.Inputs[""] {
			simulation.Set(input, values[i]-'0')
		}
		simulation.Settle()
		row := []string{fmt.Sprint(cycle)}
		for _, name := range names {
			value := new(big.Int)
			for bit, output := range m.Outputs[name+"_o"] {
				value.SetBit(value, bit, uint(simulation.Get(output)))
			}
			row = append(row, value.Text(16))
		}
		rows = append(rows, row)
		simulation.Tick()
	}
	return rows
}
