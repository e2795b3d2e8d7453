// Package workload holds the built-in workloads whose messages wait for each other: collectives, schedules of
// operations, and flows that triggers start. Each is a host.Plan, and uses only what package host offers to plug-ins.
package workload

import (
	"cmp"
	"container/heap"

	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
)

// event is something that a workload will do.
type event struct {
	cycle int64
	kind  int // within a cycle the lower comes first,
	item  int // and then the lower of these
}

// agenda makes many events of a group's one alarm.
type agenda struct {
	group  *host.Group
	handle func(event)
	events events
	alarm  int64
}

func newAgenda(g *host.Group, handle func(event)) *agenda {
	return &agenda{group: g, handle: handle, alarm: hwmodel.Never}
}

// add notes an event for a cycle, or for this one if that has passed. The caller must then run the agenda.
func (a *agenda) add(cycle int64, kind, item int) {
	heap.Push(&a.events, event{max(cycle, a.group.Now()), kind, item})
}

// run handles the events that are due, and sets the alarm for the next.
func (a *agenda) run() {
	for len(a.events) > 0 && a.events[0].cycle <= a.group.Now() {
		a.handle(heap.Pop(&a.events).(event))
	}
	next := int64(hwmodel.Never)
	if len(a.events) > 0 {
		next = a.events[0].cycle
	}
	if next != a.alarm {
		a.alarm = next
		a.group.SetAlarm(next, a.run)
	}
}

// events is a heap.Interface.
type events []event

func (e events) Len() int      { return len(e) }
func (e events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e *events) Push(x any)   { *e = append(*e, x.(event)) }

func (e events) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(e[i].cycle, e[j].cycle), e[i].kind-e[j].kind, e[i].item-e[j].item) < 0
}

func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}
