package property_test

import (
	"context"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/property"
	"hwsim/hwmodel"
)

// policy answers a cycle's requests, and moves on if the grants are taken.
type policy func(request []hwmodel.Set, taken bool) (grant []hwmodel.Set)

// model is a design inside its bench, in Go.
type model struct {
	cosim.Queue
	*property.Arbiter
	spec      *pins.Spec
	newPolicy func() policy

	policy  policy
	waiting []hwmodel.Set
	grants  [][]hwmodel.Set // on their way out
}

func start(a *property.Arbiter, newPolicy func() policy) property.Start {
	return func() (cosim.Session, error) {
		m := &model{Queue: cosim.NewQueue(), Arbiter: a, spec: a.Spec(), newPolicy: newPolicy}
		m.reset()
		return m, nil
	}
}

func (m *model) reset() {
	m.policy, m.waiting = m.newPolicy(), make([]hwmodel.Set, m.Inputs)
	m.grants = slices.Repeat([][]hwmodel.Set{make([]hwmodel.Set, m.Inputs)}, m.Latency)
}

func (m *model) Receive(_ context.Context, outputs pins.Frames) (int, error) {
	inputs := <-m.Queue
	clear(outputs.Words)
	for cycle := range inputs.Len() {
		m.step(inputs.At(cycle), outputs.At(cycle))
	}
	return inputs.Len(), nil
}

func (m *model) step(in, out pins.Frame) {
	rst, request, stay, advance := &m.spec.Inputs[0], &m.spec.Inputs[1], &m.spec.Inputs[2], &m.spec.Inputs[3]
	inReset, requested, advanced, grant := &m.spec.Outputs[0], &m.spec.Outputs[1], &m.spec.Outputs[2], &m.spec.Outputs[3]
	if in[rst.Word] != 0 {
		out[inReset.Word] = 1
		m.reset()
		return
	}
	taken := in[advance.Word] != 0 || !m.Advances
	if in[stay.Word] == 0 && !m.Waives(property.Withdrawals) {
		clear(m.waiting)
	}
	for input := range m.waiting {
		m.waiting[input] |= hwmodel.Set(request.Get(in, input))
		out.Or(requested.At(input), uint64(m.waiting[input]))
	}
	m.grants = append(m.grants, m.policy(m.waiting, taken))
	for input, granted := range m.grants[0] {
		out.Or(grant.At(input), uint64(granted))
		if taken {
			out[advanced.Word] = 1
			m.waiting[input] &^= granted
		}
	}
	m.grants = slices.Delete(m.grants, 0, 1)
}

func (m *model) Close() {}

// choosing makes the policy of a plain arbiter, which is asked only if there is a request.
func choosing(choose func(request hwmodel.Set, taken bool) int) policy {
	return func(request []hwmodel.Set, taken bool) []hwmodel.Set {
		if request[0] == 0 {
			return []hwmodel.Set{0}
		}
		return []hwmodel.Set{hwmodel.Only(choose(request[0], taken))}
	}
}

// rotating grants the first requester at or after a pointer, which move changes in each cycle with a request.
func rotating(move func(pointer, winner int, taken bool) int) func() policy {
	return func() policy {
		pointer := 0
		return choosing(func(request hwmodel.Set, taken bool) int {
			if ahead := request >> pointer << pointer; ahead != 0 {
				request = ahead
			}
			pointer = move(pointer, request.First(), taken)
			return request.First()
		})
	}
}

var roundRobin = rotating(func(pointer, winner int, taken bool) int {
	if taken {
		return winner + 1
	}
	return pointer
})
