package batch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"hwsim/fault"
	"hwsim/internal/atomicfile"
)

// array is a job array that was submitted. Its folder holds its script, its list of
// tasks, each element's log, and the outcomes of the tasks that failed.
type array struct {
	folder   string
	elements [][]Task
}

const (
	listName = "tasks.json"
	// arrayPrefix tells an array's folder from the user's own.
	arrayPrefix = "hwsim-"
	// folderVariable tells the program that it runs as an element, and of which array.
	folderVariable = "HWSIM_ARRAY"
)

func (a *array) failures() Store { return Store(filepath.Join(a.folder, "failed")) }

func (a *array) place(element int) place { return place{filepath.Base(a.folder), element} }

func readArray(folder string) (*array, error) {
	a := &array{folder: folder}
	list, err := os.ReadFile(filepath.Join(folder, listName))
	if err == nil {
		err = json.Unmarshal(list, &a.elements)
	}
	return a, err
}

// arrays returns those that earlier commands submitted and did not gather.
func (b *Batch) arrays() (arrays []*array) {
	entries, _ := os.ReadDir(filepath.Join(b.Folder, "slurm"))
	for _, entry := range entries {
		a, err := readArray(filepath.Join(b.Folder, "slurm", entry.Name()))
		if err == nil && strings.HasPrefix(entry.Name(), arrayPrefix) {
			arrays = append(arrays, a)
		}
	}
	return arrays
}

// submit deals the tasks out to the elements of a new array, and returns its job number too.
func (b *Batch) submit(ctx context.Context, tasks []Task) (a *array, job string, err error) {
	limit, err := b.Slurm.arrayLimit(ctx)
	if err != nil {
		return nil, "", err
	}
	a = &array{elements: make([][]Task, min(limit, len(tasks)))}
	for i, task := range tasks {
		a.elements[i%limit] = append(a.elements[i%limit], task)
	}
	name := arrayPrefix + time.Now().Format("20060102-150405-") + rand.Text()[:8]
	a.folder, err = filepath.Abs(filepath.Join(b.Folder, "slurm", name))
	if err != nil {
		return nil, "", err
	}
	logs, redirection := a.logging()
	script, err := a.write(shellescape.QuoteCommand(b.Slurm.Command) + redirection)
	if err != nil {
		return nil, "", err
	}
	defaults := []string{"--job-name=hwsim", "--ignore-pbs", "--output=" + logs}
	fixed := []string{"--parsable", fmt.Sprint("--array=0-", len(a.elements)-1), script}
	job, err = ask(ctx, "sbatch", slices.Concat(defaults, b.Slurm.Options, fixed)...)
	if err != nil && ctx.Err() == nil {
		_ = os.RemoveAll(a.folder) // or it would count as lost
	}
	job, _, _ = strings.Cut(strings.TrimSpace(job), ";")
	return a, job, err
}

// logging returns the pattern for sbatch and the redirection for the script that send an element's output to its log.
func (a *array) logging() (pattern, redirection string) {
	if strings.Contains(a.folder, `\`) { // no pattern can hold that, so the log lacks Slurm's own words
		return os.DevNull, ` >"$` + folderVariable + `/$SLURM_ARRAY_TASK_ID.log" 2>&1`
	}
	return strings.ReplaceAll(a.folder, "%", "%%") + "/%a.log", ""
}

// lastWords says what an element wrote before it was lost.
func (a *array) lastWords(element int) string {
	path := filepath.Join(a.folder, fmt.Sprint(element, ".log"))
	log, err := os.ReadFile(path)
	if err != nil {
		return "it left no log; the nodes must be able to write to " + a.folder
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.TrimSpace("see " + path + "\n" + strings.Join(lines[:min(len(lines), 5)], "\n"))
}

// Serving tells whether this process is an element of an array, which must call Serve in place of Run.
func Serving() bool { return os.Getenv(folderVariable) != "" }

// Serve does the tasks of this element.
func (b *Batch) Serve(ctx context.Context) error {
	a, err := readArray(os.Getenv(folderVariable))
	if err != nil {
		return err
	}
	element, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if err != nil || element < 0 || element >= len(a.elements) {
		return fault.BadInput.Errorf("%s is set, but SLURM_ARRAY_TASK_ID names none of that array's elements", folderVariable)
	}
	b.Jobs = min(b.Jobs, runtime.GOMAXPROCS(0))
	tasks := slices.DeleteFunc(a.elements[element], func(task Task) bool { return b.Store().get(task.Key) != nil })
	return b.work(ctx, tasks, func(task Task, outcome *Outcome) error {
		if outcome.Kind == fault.None {
			return nil
		}
		// Slurm signals each process of a job that it cancels. A simulator that heard first has not failed.
		if err := pause(ctx, time.Second); err != nil {
			return err
		}
		return a.failures().put(task.Key, outcome)
	})
}

func pause(ctx context.Context, span time.Duration) error {
	select {
	case <-time.After(span):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// write stores the array's list of tasks, and the script in which each element runs a command.
func (a *array) write(command string) (script string, err error) {
	const form = `#!/bin/sh
export %s=%s GOMAXPROCS="${SLURM_CPUS_PER_TASK:-1}"
cd %s && exec %s
`
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	script = filepath.Join(a.folder, "job.sh")
	text := fmt.Appendf(nil, form, folderVariable, shellescape.Quote(a.folder), shellescape.Quote(here), command)
	if err := atomicfile.WriteBytes(script, text); err != nil {
		return "", err
	}
	list := func(w io.Writer) error { return json.NewEncoder(w).Encode(a.elements) }
	return script, atomicfile.Write(filepath.Join(a.folder, listName), list)
}
