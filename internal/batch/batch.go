// Package batch does many independent tasks, on this machine's cores or as Slurm job
// arrays. It stores each result at once, and does only the tasks that have none yet.
package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/parallel"
)

// Task is one piece of work.
type Task struct {
	Index  int    `json:"index"` // tells Do which
	Key    string `json:"key"`   // from Key: tasks with equal keys have equal results
	Cycles int64  `json:"-"`     // its weight in the progress
}

// Check fails unless the task's inputs, as they are here and now, have the key that they had when it was planned.
func (t Task) Check(key string) error {
	if key != t.Key {
		return fault.Unchecked.Errorf("an input file, a tool or hwsim itself is not what it was when this run was planned")
	}
	return nil
}

// Outcome is what a task returned.
type Outcome struct {
	Value   json.RawMessage `json:"value"`
	Kind    fault.Kind      `json:"kind,omitzero"` // of its error
	Message string          `json:"message,omitzero"`
}

func outcomeOf(value any, err error) *Outcome {
	text, bad := json.Marshal(value)
	if err := errors.Join(err, bad); err != nil {
		return &Outcome{text, fault.KindOf(err), err.Error()}
	}
	return &Outcome{Value: text}
}

// Batch says how to do tasks.
type Batch struct {
	Folder   string // takes the results in stored/, and Slurm's files in slurm/
	Do       func(ctx context.Context, task Task, progress func(cycles int64)) (any, error)
	Jobs     int
	Slurm    *Slurm             // nil: on this machine
	Progress func(cycles int64) // may be nil
	Say      func(news string)  // may be nil
}

// Store returns where the results of tasks that succeeded are kept.
func (b *Batch) Store() Store { return Store(filepath.Join(b.Folder, "stored")) }

// Began tells whether a batch has stored something in a folder.
func Began(folder string) bool {
	store := (&Batch{Folder: folder}).Store()
	names, _ := fs.Glob(os.DirFS(string(store)), strings.Repeat("[0-9a-f]", len(cache.Digest())))
	return names != nil
}

func (b *Batch) say(format string, args ...any) {
	if b.Say != nil {
		b.Say(fmt.Sprintf(format, args...))
	}
}

func (b *Batch) progress(cycles int64) {
	if b.Progress != nil {
		b.Progress(cycles)
	}
}

// errEnough ends a run whose caller wants no more outcomes.
var errEnough = errors.New("enough")

// Run hands each task's outcome to take, in the order of the tasks, until that returns
// false. A task that fails does not stop the others, and the next Run tries it again.
func (b *Batch) Run(ctx context.Context, tasks []Task, take func(Task, *Outcome) bool) error {
	if err := b.Store().prepare(); err != nil {
		return err
	}
	t := &tally{tasks: tasks, take: take, outcomes: map[string]*Outcome{}}
	var open []Task
	for _, task := range tasks {
		if _, seen := t.outcomes[task.Key]; seen {
			b.progress(task.Cycles)
			continue
		}
		t.outcomes[task.Key] = b.Store().get(task.Key)
		if t.outcomes[task.Key] != nil {
			b.progress(task.Cycles)
		} else {
			open = append(open, task)
		}
	}
	if len(open) < len(t.outcomes) {
		b.say("%d of %d runs are stored already.", len(t.outcomes)-len(open), len(t.outcomes))
	}
	err := t.deliver()
	if b.Slurm != nil {
		err = b.spread(ctx, open, t)
	} else if err == nil {
		err = b.work(ctx, open, t.add)
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// tally puts outcomes in order.
type tally struct {
	sync.Mutex
	tasks    []Task
	take     func(Task, *Outcome) bool
	outcomes map[string]*Outcome // by key; nil while open
	taken    int
	enough   bool
}

func (t *tally) add(task Task, outcome *Outcome) error {
	t.Lock()
	defer t.Unlock()
	t.outcomes[task.Key] = outcome
	return t.deliver()
}

func (t *tally) deliver() error {
	for ; !t.enough && t.taken < len(t.tasks) && t.outcomes[t.tasks[t.taken].Key] != nil; t.taken++ {
		t.enough = !t.take(t.tasks[t.taken], t.outcomes[t.tasks[t.taken].Key])
	}
	if t.enough {
		return errEnough
	}
	return nil
}

// work does tasks in this process.
func (b *Batch) work(ctx context.Context, tasks []Task, done func(Task, *Outcome) error) error {
	_, err := parallel.Map(ctx, b.Jobs, tasks, func(ctx context.Context, task Task) (none struct{}, err error) {
		outcome := outcomeOf(b.do(ctx, task))
		// A task that was stopped has neither failed nor passed.
		err = context.Cause(ctx)
		if err == nil && outcome.Kind == fault.None {
			err = b.Store().put(task.Key, outcome)
		}
		if err != nil {
			return none, err
		}
		return none, done(task, outcome)
	})
	return err
}

func (b *Batch) do(ctx context.Context, task Task) (value any, err error) {
	left := task.Cycles
	defer func() {
		if crash := recover(); crash != nil {
			err = fault.Wrong.Errorf("the model crashed: %v", crash)
		}
		b.progress(left)
	}()
	return b.Do(ctx, task, func(cycles int64) {
		cycles = min(cycles, left)
		left -= cycles
		b.progress(cycles)
	})
}
