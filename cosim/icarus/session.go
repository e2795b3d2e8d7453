package icarus

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/tool"
)

// maxLine bounds a line of the simulator's, which may be an answer with a digit for each output bit.
const maxLine = 1 << 20

// session is a running simulator, in lock-step: its cycles take far longer than a pipe does.
type session struct {
	cosim.Queue
	spec     *pins.Spec
	requests io.WriteCloser
	pipe     *os.File
	answers  *bufio.Reader
	process  *tool.Simulator
	failed   error // the first assertion that did
}

// Start builds the unit if the cache lacks it, and starts it with every bit unknown. So it needs no seed.
func (t *Target) Start(ctx context.Context, spec *pins.Spec, _ int64) (cosim.Session, error) {
	program, err := t.build(ctx, spec)
	if err != nil {
		return nil, err
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &session{Queue: cosim.NewQueue(), spec: spec, pipe: ours, answers: bufio.NewReaderSize(ours, maxLine)}
	const noDump = "-none" // a $dumpfile of the design writes nothing
	s.process = tool.NewSimulator(ctx, t.Timeout, t.runner.Path, "-N", program, noDump)
	s.process.Stdout, s.process.Stderr = theirs, theirs
	s.requests, err = s.process.StdinPipe()
	if err == nil {
		err = s.process.Start()
	}
	theirs.Close()
	if err == nil {
		err = s.begin(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// begin runs the initial blocks, in which a design checks its parameters, and the first reset.
func (s *session) begin(ctx context.Context) error {
	answered := s.process.Await(ctx)
	_, err := s.answer(func(word string) bool { return word == "started" })
	answered()
	if s.failed != nil {
		return fault.BadInput.Errorf("the design refuses its parameters: %w", s.failed)
	}
	if errors.Is(err, errFinished) {
		return fault.BadInput.Errorf("the design refuses its parameters: %w%s", err, s.process.Messages.FirstLines())
	}
	if err == nil {
		_, err = s.step(ctx, cosim.FirstReset(s.spec))
	}
	if err != nil {
		return fault.Unchecked.Errorf("the design does not start: %w", err)
	}
	return nil
}

// step runs a cycle, and returns the output frame in binary. It may return that with an error from the clock edge.
func (s *session) step(ctx context.Context, in pins.Frame) (outputs string, err error) {
	defer s.process.Await(ctx)()
	var line []byte
	for _, word := range slices.Backward(in) {
		line = fmt.Appendf(line, "%016x", word)
	}
	_, _ = s.requests.Write(append(line, '\n')) // if the simulator has ended, what it wrote says why
	outputs, err = s.answer(func(bits string) bool {
		return len(bits) == 64*s.spec.Outputs.Words() && strings.Trim(bits, "01xz") == ""
	})
	if err == nil {
		_, err = s.answer(func(word string) bool { return word == "passed" })
	}
	return outputs, cmp.Or(s.failed, err)
}

var assertionMessage = regexp.MustCompile(`(?:%Error|ERROR|FATAL): (\S+:\d+: .*)`)

// answer returns the bench's next one, and notes a failed assertion in the text before
// it. Icarus runs on after $error, so only that text tells.
func (s *session) answer(sound func(string) bool) (string, error) {
	for {
		line, err := s.answers.ReadSlice('\n')
		text, answer, found := strings.Cut(string(line), answerMark)
		_, _ = io.WriteString(s.process.Log(), text) // it cannot fail
		if m := assertionMessage.FindStringSubmatch(text); m != nil && s.failed == nil {
			s.failed = fault.Wrong.Errorf("%s", strings.TrimSpace(m[1]))
		}
		answer = strings.TrimSpace(answer)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return "", fmt.Errorf("the design prints a line of over %d bytes", maxLine)
		case err != nil:
			return "", s.explain()
		case found && !sound(answer):
			return "", fmt.Errorf("the simulator's answer makes no sense: %.80q", answer)
		case found:
			return answer, nil
		}
	}
}

func (s *session) Receive(ctx context.Context, outputs pins.Frames) (cycles int, err error) {
	for inputs := <-s.Queue; cycles < outputs.Len() && err == nil; cycles++ {
		var bits string
		bits, err = s.step(ctx, inputs.At(cycles))
		if bits == "" {
			return cycles, fault.Unchecked.Errorf("%w", err)
		}
		if unknown := s.decode(bits, outputs.At(cycles)); unknown != nil {
			err = fault.Wrong.Errorf("%w", unknown)
		}
	}
	return cycles, err
}

// decode fills a frame, and returns the first element that means something but is not known.
func (s *session) decode(bits string, out pins.Frame) *cosim.Unknown {
	clear(out)
	for i := range s.spec.Outputs {
		p := &s.spec.Outputs[i]
		for element := range p.Count {
			text := bits[len(bits)-p.At(element+1):][:p.Bits]
			if strings.ContainsAny(text, "xz") && s.spec.Outputs.Meaningful(out, p, element) {
				return &cosim.Unknown{Pin: p, Element: element, Bits: text}
			}
			for at, digit := range []byte(text) {
				if digit == '1' {
					out.Or(p.At(element+1)-1-at, 1)
				}
			}
		}
	}
	return nil
}

var errFinished = errors.New("the design called $finish")

// explain says why the simulator stopped answering.
func (s *session) explain() error {
	err := s.process.Wait()
	switch {
	case s.process.Stopped() != nil:
		return s.process.Stopped()
	case err == nil:
		return errFinished
	}
	return fmt.Errorf("the simulator stopped (%v)%s", err, s.process.Messages.FirstLines())
}

func (s *session) Finish() error {
	defer s.process.Await(context.Background())()
	_ = s.requests.Close() // if it has ended already, what it wrote says why
	_, ending := s.answer(func(string) bool { return false })
	if s.failed == nil && errors.Is(ending, errFinished) {
		return nil
	}
	return fmt.Errorf("at the end of the run: %w", cmp.Or(s.failed, ending))
}

func (s *session) Warnings() []string { return s.process.Warnings.Lines }

func (s *session) Close() {
	s.process.Stop()
	s.pipe.Close()
}
