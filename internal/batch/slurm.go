package batch

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hwsim/fault"
	"hwsim/internal/tool"
)

// Slurm says how to submit tasks.
type Slurm struct {
	Command  []string // a program and its arguments, that make the same Batch on a node and call Serve
	Options  []string // for sbatch
	Elements int      // the most that an array may have, if that is below the site's limit
	Detach   bool     // Run returns a *Pending error where it would wait
}

// reserved matches the options of sbatch that would take an array out of sight.
var reserved = regexp.MustCompile(`^(-[aDMW]|--(array|clusters?|wait|wrap|test-only|chdir)(=|$))`)

// Check finds bad options.
func (s *Slurm) Check() error {
	for _, option := range s.Options {
		if !strings.HasPrefix(option, "-") {
			return fault.BadInput.Errorf("%q is no option of sbatch; write each as one word, such as --sbatch=--mem=4G", option)
		}
		if reserved.MatchString(option) {
			return fault.BadInput.Errorf("sbatch's %s cannot be passed on, since hwsim makes the array and watches it; "+
				"see --slurm-tasks and --detach, and name a cluster in SLURM_CLUSTERS", option)
		}
	}
	return nil
}

// ask runs one of Slurm's commands, and returns all that it prints.
func ask(ctx context.Context, name string, arguments ...string) (string, error) {
	program, err := tool.Find(name, "slurm-client")
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	return program.Do(ctx, tool.Job{Arguments: arguments, Env: environment()})
}

// environment is the user's, less the filters that would hide jobs from squeue and scancel and what would
// make sbatch wait. A cluster that is named for sbatch alone is named for all commands.
func environment() []string {
	variables := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_") || strings.HasPrefix(v, "SBATCH_WAIT=")
	})
	if cluster := os.Getenv("SBATCH_CLUSTERS"); cluster != "" {
		variables = append(variables, "SLURM_CLUSTERS="+cluster)
	}
	return variables
}

var arrayLimits = regexp.MustCompile(`(?mi)(?:^MaxArraySize\s*=\s*|\bmax_array_tasks=)(\d+)`)

// arrayLimit returns the most elements that an array may have.
func (s *Slurm) arrayLimit(ctx context.Context) (int, error) {
	config, err := ask(ctx, "scontrol", "show", "config")
	limit := s.Elements
	for _, match := range arrayLimits.FindAllStringSubmatch(config, -1) {
		site, _ := strconv.Atoi(match[1])
		limit = min(limit, site)
	}
	if err == nil && limit < 1 {
		err = fault.Unchecked.Errorf("this Slurm allows no job arrays: its MaxArraySize is 0")
	}
	return limit, err
}

// place names an element of one of our arrays.
type place struct {
	array   string // the name of its folder
	element int
}

// queued is an element that waits or runs.
type queued struct{ job, reason string }

// A path may hold line ends, so squeue is asked to end fields and records with ASCII's own separators.
const endField, endRecord = "\x1f", "\x1e"

// queue knows elements by the paths of their scripts, which unlike job numbers are never reused.
func queue(ctx context.Context) (map[place]queued, error) {
	format := strings.Join([]string{"%K", "%F", "%r", "%o"}, endField) + endRecord
	listing, err := ask(ctx, "squeue", "--me", "--all", "--array", "--noheader", "--format="+format)
	return parseQueue(listing), err
}

func parseQueue(listing string) map[place]queued {
	elements := map[place]queued{}
	for record := range strings.SplitSeq(listing, endRecord+"\n") {
		if fields := strings.SplitN(record, endField, 4); len(fields) == 4 {
			if element, err := strconv.Atoi(fields[0]); err == nil {
				elements[place{filepath.Base(filepath.Dir(fields[3])), element}] = queued{fields[1], fields[2]}
			}
		}
	}
	return elements
}
