package hwmodel

// PipelinedISLIP is the twin of rtl/pipelined_islip.sv: one iteration of iSLIP, whose grants are accepted in the next
// cycle. Nothing that happens in between can change the outcome, so its owner may ask for both at once.
//
// Its zero value is the reset state.
type PipelinedISLIP struct {
	grant  perPort[RRArbiter] // by output
	accept perPort[RRArbiter] // by input
}

// Grant returns the input that an output grants, among those that request it. There must be one.
func (m *PipelinedISLIP) Grant(out int, inputs uint64) (in int) { return m.grant.at(out).Grant(inputs) }

// Accept returns the output that an input accepts, among those that grant it, and moves the input's pointer.
func (m *PipelinedISLIP) Accept(in int, outputs uint64) (out int) {
	out = m.accept.at(in).Grant(outputs)
	m.accept.at(in).Advance(out)
	return out
}

// Settle moves the output's pointer of a pair that was matched. That is for SettleDelay cycles after the grant.
func (m *PipelinedISLIP) Settle(in, out int) { m.grant.at(out).Advance(in) }
