package regress

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"

	"hwsim/internal/fault"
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
	suite := junitSuite{Name: "hwsim verify --on " + r.Target, Tests: len(r.Results), Failures: r.Failed, Errors: r.Errors, Summary: r.String()}
	for _, result := range r.Results {
		c := junitCase{Name: result.Name, Class: "hwsim", Seconds: fmt.Sprintf("%.3f", result.Seconds)}
		if result.Unit != "" {
			c.Class += "." + result.Unit
		}
		switch problem := (&junitProblem{result.Message, result.explanation()}); result.Status {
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

// EmptyJUnit empties an earlier report, which a kill would else leave to be taken for the next. It refuses any other file.
func EmptyJUnit(path string) error {
	if info, _ := os.Stat(path); info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var root struct{ XMLName xml.Name }
	if _ = xml.NewDecoder(io.LimitReader(file, 1<<12)).Decode(&root); root.XMLName.Local != "testsuites" && root.XMLName.Local != "testsuite" {
		return fault.BadInput.Errorf("--junit %s would overwrite a file that is no JUnit report; name a new one", path)
	}
	_ = os.Truncate(path, 0) // a report that cannot be written is told of after the checks
	return nil
}
