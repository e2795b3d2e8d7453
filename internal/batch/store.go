package batch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/internal/cache"
)

// Program returns a digest of the running program. It stands for the model's version,
// since no change to the model can escape it.
var Program = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return cache.DigestFile(path)
})

// Scenario is what a task runs.
type Scenario interface {
	Encode() (string, error)
	Files() []string
}

// Key sums up all that a scenario's results depend on: its keys, the files that it names, and the program.
func Key(s Scenario) (string, error) {
	text, err := s.Encode()
	program, problem := Program()
	parts, err := []string{text, program}, errors.Join(err, problem)
	for _, path := range s.Files() {
		content, problem := cache.DigestFile(path)
		parts, err = append(parts, content), errors.Join(err, problem)
	}
	return cache.Digest(parts...), err
}

// Store is a folder with a file for each outcome, named after its key. Any number of
// processes may share it. A file that is damaged or misnamed counts as absent.
type Store string

func (s Store) prepare() error {
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return fault.BadInput.Errorf("cannot store results: %w", err)
	}
	return nil
}

// put writes a checksum on the first line, and JSON on the second.
func (s Store) put(key string, outcome *Outcome) error {
	text, err := json.Marshal(outcome)
	if err == nil {
		err = atomicfile.Write(filepath.Join(string(s), key), func(w io.Writer) error {
			_, err := fmt.Fprintf(w, "%s\n%s", cache.Digest(key, string(text)), text)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("cannot store a result: %w", err)
	}
	return nil
}

func (s Store) get(key string) (outcome *Outcome) {
	file, _ := os.ReadFile(filepath.Join(string(s), key))
	sum, text, _ := bytes.Cut(file, []byte("\n"))
	if string(sum) != cache.Digest(key, string(text)) || json.Unmarshal(text, &outcome) != nil {
		return nil
	}
	return outcome
}

// keys lists the store in one go, which a shared file system prefers to a question for each key.
func (s Store) keys() map[string]bool {
	entries, _ := os.ReadDir(string(s))
	keys := map[string]bool{}
	for _, entry := range entries {
		keys[entry.Name()] = true
	}
	return keys
}

// Forget removes the results of these tasks.
func (s Store) Forget(tasks []Task) {
	for _, task := range tasks {
		_ = os.Remove(filepath.Join(string(s), task.Key)) // one that failed has none
	}
	_ = os.Remove(string(s)) // if that emptied it
}

// Recall returns the value that is stored under a key, after making it if need be.
// A long task keeps its steps this way.
func Recall[T any](s Store, key string, compute func() (T, error)) (value T, err error) {
	if outcome := s.get(key); outcome != nil {
		err = json.Unmarshal(outcome.Value, &value)
		return value, err
	}
	value, err = compute()
	if err != nil {
		return value, err
	}
	return value, s.put(key, outcomeOf(value, nil))
}
