package outfile

import "regexp"

// Kind is a sort of output. A file is of that sort if it begins like one.
type Kind struct {
	name  string
	start *regexp.Regexp
}

// NewKind takes the name that messages use, and a regular expression for how such a file begins.
func NewKind(name, start string) Kind {
	return Kind{name, regexp.MustCompile(`^(?:` + start + `)`)}
}

// The kinds that flags name.
var (
	Vector   = NewKind("vector", `(\s*#.*\n)*\s*hwsim-vector\s`)
	JUnit    = NewKind("JUnit report", `(?s)\s*((<\?[^>]*>|<!--.*?-->)\s*)*<testsuites?[\s/>]`)
	Messages = NewKind("log of messages", `traffic,cycle,source,destination,flits,delivered,`)
	Links    = NewKind("table of links' use", `from,port,to,latency,flits,busy`)
)
