package cosim

// AbsentError is what a Target's Start returns if it holds a fixed design, such as a
// bitstream, and not the one that is asked for. The check is not run.
type AbsentError struct {
	Reason string
	Build  []string // the command that builds the design, but for the vector or scenario
}

func (e *AbsentError) Error() string { return e.Reason }
