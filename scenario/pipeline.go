package scenario

import "hwsim/hwmodel"

// switchTiming returns a configuration that is just complete enough to tell how long a switch's pipeline is.
func (s *Scenario) switchTiming() *hwmodel.SwitchConfig {
	return &hwmodel.SwitchConfig{Pipelined: s.Switch.Pipelined, Routing: s.Network.Routing, Speedup: 1}
}

// checkPipeline gives a pipelined switch its one iteration, and refuses what cannot be put in stages.
func (s *Scenario) checkPipeline() *keyError {
	sw := &s.Switch
	if !sw.Pipelined {
		return nil
	}
	if !s.Given("switch.iterations") {
		sw.Iterations = 1
	}
	const refusal = "%v cannot be pipelined: %s; use %v, or leave switch.pipelined out"
	switch {
	case sw.Arbiter == "pim":
		const why = "each of its draws counts the requests and scales a random number, which is too deep for a stage"
		return blame("switch.arbiter", refusal, `"pim"`, why, `"islip"`)
	case sw.Arbiter == "wavefront":
		const why = "its wave must cross every diagonal before any port is known to be free"
		return blame("switch.arbiter", refusal, `"wavefront"`, why, `"islip"`)
	case sw.Arbiter != "islip":
		const why = "a program's own matcher has no stages"
		return blame("switch.arbiter", refusal, `"`+sw.Arbiter+`"`, why, `"islip"`)
	case sw.Iterations > 1:
		const why = "each further iteration waits for the accepts of the last, while its ports stand idle"
		return blame("switch.iterations", refusal, sw.Iterations, why, 1)
	case sw.Speedup > 1:
		const why = "the second plane must know what the first has matched in the same cycle"
		return blame("switch.speedup", refusal, sw.Speedup, why, 1)
	}
	return nil
}
