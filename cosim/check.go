// Package cosim checks a target, such as RTL in a simulator, against the golden
// model, cycle by cycle. Expected values come from the model or from a vector,
// and never from the target.
package cosim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/scenario"
)

// Checker compares. Its zero value checks the model alone, and needs no tools.
type Checker struct {
	Target   Target
	Progress func(cycles int64) // if not nil, gets the cycles compared since its last call
}

// Result says how much a check compared before it ended.
type Result struct {
	Spec   *pins.Spec
	Cycles int64
	Bits   int64        // of outputs that meant something
	Events *unit.Events // of a passed check; nil if the vector is for an older model

	Performance *Performance // of a passed check of packets
	Arbitration *Arbitration // of a passed check of properties

	// What a passed check is worth. Names are short, and hold no comma.
	Reached    map[string]int64 // how often each goal was met
	NotReached []string         // goals that were never met, and whatever was not checked
	Waived     []string         // rules that the design file turns off
	Warnings   []string         // the design's own: the first from each place in its code
}

// maxStateBits bounds the RAMs of a design that a target is asked to simulate.
const maxStateBits = 8 << 30

// Scenario checks fresh stimulus, streamed. A divergence is a *Mismatch.
func (c Checker) Scenario(ctx context.Context, s *scenario.Scenario) (Result, error) {
	s, err := s.Build()
	if err != nil {
		return Result{}, err
	}
	if target, ok := c.Target.(PacketTarget); ok {
		return target.CheckPackets(ctx, s, c.Progress)
	}
	instance, err := unit.For(s)
	if err != nil {
		return Result{}, err
	}
	if err := c.accepts(instance); err != nil {
		return Result{}, err
	}
	s, err = c.coverTraces(ctx, s, instance)
	if err != nil {
		return Result{}, err
	}
	result, err := c.fresh(ctx, s, instance, watched)
	if err != nil {
		return result, err
	}
	return result, result.CheckWork()
}

// accepts tells whether the target's design can be compared with an instance.
func (c Checker) accepts(instance *unit.Instance) error {
	if revision := c.revision(instance.Unit, instance.Revision); revision != instance.Revision {
		const text = "the RTL's %s is revision %d, and this hwsim models revision %d"
		return fault.BadInput.Errorf(text, instance.Unit, revision, instance.Revision)
	}
	return c.fits(instance)
}

// watching says whether a model counts its corners, which a check reports and a vector's writer does not.
type watching bool

const watched, unwatched watching = true, false

// fresh runs the stages on a scenario's stimulus: that of a unit alone, or of the one that it taps.
func (c Checker) fresh(
	ctx context.Context, s *scenario.Scenario, instance *unit.Instance, watch watching, stages ...stage,
) (Result, error) {
	if s.Tap != "" {
		return c.tap(ctx, s, instance, watch, stages...)
	}
	fit, err := c.fit(ctx, &instance.Spec)
	if err != nil {
		return Result{Spec: &instance.Spec}, err
	}
	generator := fit.generator(instance, s)
	if watch {
		instance.Watch(generator.Model)
	}
	result, err := c.stream(ctx, &instance.Spec, s.Seed, append([]stage{generate(generator, s.End())}, stages...)...)
	if err == nil {
		result.noteGoals(generator.Model)
		result.noteStimulus(s, generator)
	} else if generator.Held != nil && errors.Is(err, generator.Err) {
		err = fault.BadInput.Errorf("the stimulus cannot do without the inputs that the design file holds; "+
			"turn off what needs them in [stimulus]: %w", err)
	}
	return result, err
}

// Vector checks a vector against the model and the target. A divergence is a
// *Mismatch. The name is for messages.
func (c Checker) Vector(ctx context.Context, name string, from io.Reader) (Result, error) {
	reader, err := vector.NewReader(name, from)
	if err != nil {
		return Result{}, err
	}
	result, err := c.replay(ctx, name, reader)
	if err == nil || ctx.Err() != nil {
		return result, err
	}
	// No verdict counts until the whole file has proved sound.
	damage := reader.Finish(ctx)
	mismatch, diverged := errors.AsType[*Mismatch](err)
	switch {
	case damage == nil:
		return result, err
	case !errors.Is(damage, vector.ErrAltered) || errors.Is(err, damage) || fault.KindOf(err) == fault.Unchecked:
		return result, damage
	case !diverged:
		return result, fault.BadInput.Errorf("%w\n%v", damage, err)
	case mismatch.Side == ModelSide:
		const text = "%w\n%s:%d: here %s first differs from the model"
		return result, fault.BadInput.Errorf(text, damage, name, mismatch.Line, mismatch.Signal)
	}
	return result, damage
}

func (c Checker) replay(ctx context.Context, name string, reader *vector.Reader) (Result, error) {
	spec := &reader.Spec
	instance, err := c.instanceFor(name, spec)
	if err != nil {
		return Result{Spec: spec}, fault.BadInput.Errorf("%s: %w", name, err)
	}
	if instance == nil {
		return c.stream(ctx, spec, reader.Seed, read(reader))
	}
	model := instance.NewModel()
	instance.Watch(model)
	result, err := c.stream(ctx, spec, reader.Seed, read(reader), recompute(name, spec, model))
	if err == nil {
		result.noteGoals(model)
	}
	return result, err
}

// instanceFor returns the model of a vector's unit. It returns none for a vector
// of another revision, which can still check the design that it was made for.
func (c Checker) instanceFor(name string, spec *pins.Spec) (*unit.Instance, error) {
	u, err := unit.Find(spec.Unit)
	if err != nil {
		return nil, err
	}
	switch design := c.revision(u.Name, u.Revision); {
	case spec.Revision < design && u.Revision < design:
		const text = "the vector is stale, and so is this hwsim: the RTL's %s is revision %d, and the model's %d; " +
			"raise that in cosim/unit, or upgrade, and then run `hwsim gen --refresh %s`"
		return nil, fmt.Errorf(text, u.Name, design, u.Revision, name)
	case spec.Revision < design:
		const text = "the vector is stale: it is for revision %d of %s, not %d; renew it with `hwsim gen --refresh %s`"
		return nil, fmt.Errorf(text, spec.Revision, u.Name, design, name)
	case spec.Revision > design:
		const text = "the vector is for revision %d of %s, which is newer than the design's %d; upgrade hwsim or the RTL"
		return nil, fmt.Errorf(text, spec.Revision, u.Name, design)
	case spec.Revision != u.Revision:
		return nil, nil
	}
	instance, err := u.New(spec.Params)
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(&instance.Spec, spec) {
		return nil, fmt.Errorf("its pins are not those of %s with its parameters", u.Name)
	}
	return instance, c.fits(instance)
}

// revision returns that of the design under test, which is the model's unless it says otherwise.
func (c Checker) revision(unit string, model int) int {
	if c.Target != nil && c.Target.Revision(unit) != 0 {
		return c.Target.Revision(unit)
	}
	return model
}

func (c Checker) fits(instance *unit.Instance) error {
	if c.Target != nil && instance.StateBits > maxStateBits {
		const text = "the design's buffers take %d MiB, past the limit of %d MiB for simulated RTL; " +
			"lower switch.buffer, lanes or width"
		return fault.BadInput.Errorf(text, instance.StateBits>>23, maxStateBits>>23)
	}
	return nil
}
