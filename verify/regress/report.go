package regress

import "hwsim/fault"

// Report is the outcome of a suite. The caller fills in what it ran on.
type Report struct {
	Passed  int       `json:"passed"`
	Failed  int       `json:"failed"`
	Errors  int       `json:"errors"`
	NotRun  int       `json:"not_run"` // with that status, or after the first failure with FailFast
	Cycles  int64     `json:"cycles"`
	Bits    int64     `json:"bits"`
	Target  string    `json:"target"`
	Tool    string    `json:"tool,omitempty"`
	RTL     string    `json:"rtl,omitempty"`
	Results []*Result `json:"results"`
}

// Kind sums up the report.
func (r *Report) Kind() (kind fault.Kind) {
	if r.Passed+r.Failed+r.Errors == 0 {
		return fault.Unchecked
	}
	for _, result := range r.Results {
		kind = kind.And(result.kind)
	}
	return kind
}

func (r *Report) add(result *Result) {
	switch result.Status {
	case Pass:
		r.Passed++
	case Fail:
		r.Failed++
	case Error:
		r.Errors++
	}
	if result.Status != NotRun {
		r.NotRun-- // it starts at the number of cases
	}
	r.Cycles += result.Cycles
	r.Bits += result.Bits
	r.Results = append(r.Results, result)
}

// Aborted returns the report of a suite that could not run.
func Aborted(target string, err error) *Report {
	report := &Report{Target: target, NotRun: 1}
	report.add(&Result{Name: "hwsim verify", Status: Error, Message: err.Error(), kind: fault.KindOf(err)})
	return report
}
