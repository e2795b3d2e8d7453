package cosim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// InLoop names a unit of a fabric that a target runs.
type InLoop struct {
	Place  topology.Peer
	Target Target
	On     string // says which RTL and tool, for the report
}

// InLoopResult says what ran in a unit's place.
type InLoopResult struct {
	Unit   string `json:"unit"`
	On     string `json:"on"`
	Free   bool   `json:"free"`
	Cycles int64  `json:"cycles"`
	Bits   int64  `json:"bits"` // of outputs that were compared with the model's

	Warnings []string `json:"warnings,omitempty"` // the design's own
	Adapted  *Adapted `json:"adapted,omitempty"`  // of a stream design
}

func (r InLoopResult) String() string {
	return strings.Join(append([]string{r.verdict()}, r.Warnings...), "\n  warning: ")
}

func (r InLoopResult) verdict() string {
	if r.Adapted != nil {
		const text = "%s ran as %s: %d packets kept the scoreboard's rules.\n%s"
		return fmt.Sprintf(text, r.Unit, r.On, r.Adapted.Packets, r.Adapted)
	}
	if r.Free {
		return fmt.Sprintf("%s ran free as %s: %d cycles kept the invariants.", r.Unit, r.On, r.Cycles)
	}
	return fmt.Sprintf("%s ran as %s: %d cycles and %d output bits equal the model's.", r.Unit, r.On, r.Cycles, r.Bits)
}

// InLoopError is a unit's failure. Its cycles count from the unit's reset, which
// is Lead cycles before the fabric's cycle 0.
type InLoopError struct {
	Unit string
	Spec *pins.Spec
	Lead int
	Err  error
}

func (e *InLoopError) Error() string { return fmt.Sprintf("%s: %v", e.Unit, e.Err) }

func (e *InLoopError) Unwrap() error { return e.Err }

// runner runs a unit at its pins.
type runner interface {
	step(drive func(pins.Frame)) (pins.Frame, error)
	close() (Result, error)
}

// Run runs a scenario's fabric to its end, with targets in some units' places. Each
// is checked against the model or, if free, feeds the fabric its own outputs under
// the invariants alone. It calls progress, if not nil, with the cycles done since the last call.
func Run(
	ctx context.Context, s *scenario.Scenario, f *fabric.Fabric, units []InLoop, free bool, progress func(int64),
) (results []InLoopResult, err error) {
	for _, u := range units {
		name := s.Name(u.Place)
		p, problem := plug(ctx, s, f, u, free)
		if problem != nil {
			return nil, problem
		}
		// A divergence comes before whatever the fabric made of it.
		defer func() {
			ran := InLoopResult{Unit: name, On: u.On, Free: free}
			result, verdict := p.finish(&ran)
			ran.Cycles, ran.Bits, ran.Warnings = result.Cycles, result.Bits, result.Warnings
			results = slices.Insert(results, 0, ran)
			if verdict == nil && err == nil {
				verdict = result.CheckWork()
			}
			if verdict != nil {
				err = &InLoopError{name, p.spec, p.lead, verdict}
			}
		}()
	}
	return nil, f.Run(ctx, progress)
}

// plugged is a target in a unit's place.
type plugged struct {
	spec   *pins.Spec
	lead   int
	finish func(*InLoopResult) (Result, error) // it may add to the result
}

func plug(ctx context.Context, s *scenario.Scenario, f *fabric.Fabric, u InLoop, free bool) (*plugged, error) {
	if target, ok := u.Target.(CarrierTarget); ok {
		p, err := plugCarrier(ctx, s, f, u, target)
		if err != nil {
			err = fmt.Errorf("--hil %s: %w", s.Name(u.Place), err)
		}
		return p, err
	}
	checker := Checker{Target: u.Target}
	instance, err := unit.ForPlace(s, u.Place)
	if err != nil {
		return nil, err
	}
	if err := checker.accepts(instance); err != nil {
		return nil, err
	}
	var r runner
	if free {
		r, err = startFree(ctx, u.Target, &instance.Spec, s.Seed)
	} else {
		r = checker.newFeed(ctx, instance, s.Seed)
	}
	if err != nil {
		return nil, err
	}
	config := s.Fabric()
	lead := instance.Plug(f, &config, u.Place, r.step)
	return &plugged{&instance.Spec, lead, func(*InLoopResult) (Result, error) { return r.close() }}, nil
}

// freeRunner steps a target in lock-step with the fabric.
type freeRunner struct {
	ctx     context.Context
	session Session
	in, out pins.Frames
	result  Result
	err     error
}

func startFree(ctx context.Context, target Target, spec *pins.Spec, seed int64) (*freeRunner, error) {
	session, err := target.Start(ctx, spec, seed)
	return &freeRunner{ctx: ctx, session: session, in: spec.Inputs.Frames(1), out: spec.Outputs.Frames(1)}, err
}

func (r *freeRunner) step(drive func(pins.Frame)) (pins.Frame, error) {
	clear(r.in.Words)
	drive(r.in.At(0))
	_ = r.session.Send(r.in) // if sending fails, receiving finds out why
	if _, err := r.session.Receive(r.ctx, r.out); err != nil {
		r.err = fault.KindOf(err).Errorf("after %d cycles: %w", r.result.Cycles, err)
	}
	r.result.Cycles++
	return r.out.At(0), r.err
}

func (r *freeRunner) close() (Result, error) {
	err := r.result.Finish(r.session, r.err)
	return r.result, err
}

// errRecorded ends a fabric's run once its tapped unit has had all its cycles.
var errRecorded = errors.New("recorded")

// tap runs the stages on the cycles of a scenario's tapped unit.
func (c Checker) tap(
	ctx context.Context, s *scenario.Scenario, instance *unit.Instance, watch watching, stages ...stage,
) (Result, error) {
	place, err := s.Place(s.Tap)
	if err != nil {
		return Result{}, err
	}
	config, feed, left := s.Fabric(), c.newFeed(ctx, instance, s.Seed, stages...), s.End()
	if watch {
		instance.Watch(feed.model)
	}
	f := fabric.New(config)
	lead := instance.Plug(f, &config, place, func(drive func(pins.Frame)) (pins.Frame, error) {
		if left <= 0 {
			return nil, errRecorded
		}
		left--
		return feed.step(drive)
	})
	if left <= int64(lead) {
		const text = "resetting and loading %s takes %d cycles, so %d would hold none of the run; raise cycles"
		err = fault.BadInput.Errorf(text, s.Name(place), lead, left)
	} else {
		err = f.Run(ctx, nil)
	}
	if errors.Is(err, errRecorded) {
		err = nil
	}
	result, verdict := feed.close()
	if verdict == nil {
		result.noteTrace(s, unit.TracesEnded(config.Groups, f.Ledger))
		result.noteSilent(s, func(group int) bool { return f.Ledger.Groups[group].Made == 0 })
	}
	return result, cmp.Or(verdict, err)
}
