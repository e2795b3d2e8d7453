package batch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hwsim/fault"
)

const (
	attempts = 3               // at a task whose elements end with nothing done
	patience = 5 * time.Minute // with a controller that stops answering
)

// Pending is the error of a Run that left its tasks to Slurm.
type Pending struct {
	Runs int      `json:"pending"`
	Jobs []string `json:"slurm_jobs"`
}

func (p *Pending) Error() string {
	const text = "%d runs are left to Slurm. The same command gathers them, and `scancel %s` stops them."
	return fmt.Sprintf(text, p.Runs, strings.Join(p.Jobs, " "))
}

// gatherer watches arrays. All that it knows is in their folders and in Slurm's
// queue, so the next command can go on where this one stops.
type gatherer struct {
	*Batch
	tally  *tally
	open   []Task
	arrays []*array
	queue  map[place]queued
	jobs   []string        // that have open tasks
	told   map[string]bool // reasons for waiting
	gaveUp bool
}

// spread has Slurm do the open tasks.
func (b *Batch) spread(ctx context.Context, open []Task, t *tally) (err error) {
	ordinaryReasons := map[string]bool{"None": true, "Priority": true, "Resources": true}
	g := &gatherer{Batch: b, tally: t, open: open, arrays: b.arrays(), told: ordinaryReasons}
	start, heard := time.Now(), time.Time{}
	for err == nil {
		// The queue is read before the store, so that an element that has just ended does not seem lost.
		g.queue, err = queue(ctx)
		if err == nil {
			heard, err = time.Now(), g.step(ctx)
		} else if time.Since(heard) < patience {
			err = nil
		}
		if errors.Is(err, errEnough) || err == nil && len(g.open) == 0 {
			return g.close(ctx)
		}
		if err == nil && b.Slurm.Detach {
			return &Pending{len(g.open), g.jobs}
		}
		if err == nil {
			err = pause(ctx, min(max(time.Since(start)/20, time.Second/4), 30*time.Second))
		}
	}
	if len(g.jobs) > 0 {
		b.say("%v", &Pending{len(g.open), g.jobs})
	}
	return err
}

// step gathers what has ended, and submits what is open and not in the queue.
func (g *gatherer) step(ctx context.Context) error {
	stores := []Store{g.Store()}
	for _, a := range g.arrays {
		stores = append(stores, a.failures())
	}
	ended := map[string]bool{}
	for _, store := range stores {
		keys := store.keys()
		g.settle(func(task Task) *Outcome {
			if !keys[task.Key] {
				return nil
			}
			return store.get(task.Key)
		})
		maps.Copy(ended, keys)
	}
	underWay, losses := g.survey(ended)
	g.settle(func(task Task) *Outcome {
		if lost := losses[task.Key]; !underWay[task.Key] && len(lost) >= attempts {
			g.gaveUp = true
			lastWords := lost[len(lost)-1]()
			return outcomeOf(nil, fault.Unchecked.Errorf("Slurm ended it %d times with no result; %s", len(lost), lastWords))
		}
		return nil
	})
	missing := slices.DeleteFunc(slices.Clone(g.open), func(task Task) bool { return underWay[task.Key] })
	if err := g.tally.deliver(); err != nil || len(missing) == 0 {
		return err
	}
	// The order turns round, so that a task that kills its element does not keep holding up the same others.
	if slices.ContainsFunc(missing, func(task Task) bool { return len(losses[task.Key])%2 == 1 }) {
		slices.Reverse(missing)
	}
	a, job, err := g.submit(ctx, missing)
	if err != nil {
		return err
	}
	if len(g.arrays) > 0 {
		g.say("Submitted %d missing runs as Slurm job %s, an array of %d.", len(missing), job, len(a.elements))
	} else {
		g.say("Submitted %d runs as Slurm job %s, an array of %d.", len(missing), job, len(a.elements))
	}
	g.arrays, g.jobs = append(g.arrays, a), append(g.jobs, job)
	return nil
}

// settle closes the open tasks for which find has an outcome.
func (g *gatherer) settle(find func(Task) *Outcome) {
	g.open = slices.DeleteFunc(g.open, func(task Task) bool {
		outcome := find(task)
		if outcome != nil {
			g.tally.outcomes[task.Key] = outcome
			g.progress(task.Cycles)
		}
		return outcome != nil
	})
}

// survey finds the open tasks that are in the queue. For each it also lists the last words of the
// elements that had it and ended with nothing done; one that ran out of time midway does not count.
func (g *gatherer) survey(ended map[string]bool) (underWay map[string]bool, losses map[string][]func() string) {
	underWay, losses, g.jobs = map[string]bool{}, map[string][]func() string{}, nil
	isOpen := func(task Task) bool {
		outcome, ours := g.tally.outcomes[task.Key]
		return ours && outcome == nil
	}
	for _, a := range g.arrays {
		for element, tasks := range a.elements {
			entry, inQueue := g.queue[a.place(element)]
			// A result that is there but cannot be read is no progress.
			progressed := slices.ContainsFunc(tasks, func(task Task) bool { return ended[task.Key] && !isOpen(task) })
			for _, task := range tasks {
				if !isOpen(task) {
					continue
				}
				if inQueue {
					underWay[task.Key] = true
					g.note(entry)
				} else if !progressed {
					losses[task.Key] = append(losses[task.Key], func() string { return a.lastWords(element) })
				}
			}
		}
	}
	return underWay, losses
}

func (g *gatherer) note(entry queued) {
	if !slices.Contains(g.jobs, entry.job) {
		g.jobs = append(g.jobs, entry.job)
	}
	if !g.told[entry.reason] {
		g.told[entry.reason] = true
		g.say("Slurm job %s waits: %s.", entry.job, entry.reason)
	}
}

// close cancels what is no longer wanted, and clears the arrays away, all but the
// logs if some task was lost. It leaves alone an array that has another command's tasks too.
func (g *gatherer) close(ctx context.Context) (err error) {
	for _, a := range g.arrays {
		job, shared := "", false
		for element, tasks := range a.elements {
			if entry, inQueue := g.queue[a.place(element)]; inQueue {
				job = entry.job
			}
			shared = shared || slices.ContainsFunc(tasks, func(task Task) bool {
				_, ours := g.tally.outcomes[task.Key]
				return !ours
			})
		}
		if shared && job != "" {
			continue
		}
		if slices.Contains(g.jobs, job) {
			_, problem := ask(ctx, "scancel", job)
			err = errors.Join(err, problem)
		}
		err = errors.Join(err, os.RemoveAll(filepath.Join(a.folder, listName)))
		if !g.gaveUp {
			_ = os.RemoveAll(a.folder) // an element may still hold its log
		}
	}
	return err
}
