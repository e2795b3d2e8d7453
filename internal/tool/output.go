package tool

import "strings"

// Output keeps the start and the end of what a program prints, however much that is.
type Output struct{ start, end []byte }

const keptBytes = 1 << 14

func (o *Output) Write(text []byte) (int, error) {
	room := min(keptBytes-len(o.start), len(text))
	o.start, o.end = append(o.start, text[:room]...), append(o.end, text[room:]...)
	o.end = o.end[max(len(o.end)-keptBytes, 0):]
	return len(text), nil
}

func (o *Output) String() string { return string(o.start) + string(o.end) }

// FirstLines returns some lines to follow a message.
func (o *Output) FirstLines() string {
	lines := strings.Split(strings.TrimSpace(o.String()), "\n")
	return strings.TrimRight("\n"+strings.Join(lines[:min(len(lines), 20)], "\n"), "\n")
}
