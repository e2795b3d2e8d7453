package regress

import (
	"encoding/xml"
	"fmt"
	"io"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
	Summary  string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// WriteJUnit writes the report as the XML that CI systems read.
func (r *Report) WriteJUnit(to io.Writer) error {
	suite := junitSuite{
		Name: "hwsim verify --on " + r.Target, Summary: r.String(),
		Tests: len(r.Results), Failures: r.Failed, Errors: r.Errors,
	}
	for _, result := range r.Results {
		c := junitCase{Name: result.Name, Class: "hwsim", Seconds: fmt.Sprintf("%.3f", result.Seconds)}
		if result.Unit != "" {
			c.Class += "." + result.Unit
		}
		problem := &junitProblem{result.Message, result.explanation()}
		switch result.Status {
		case Fail:
			c.Failure = problem
		case Error:
			c.Error = problem
		case NotRun:
			c.Skipped = problem
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(to, "%s%s\n", xml.Header, text)
	}
	return err
}
