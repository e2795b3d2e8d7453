package vector

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// ShowJSON is Show as one JSON document. It streams the cycles, so its memory does not grow with the vector.
func (r *Reader) ShowJSON(ctx context.Context, to io.Writer, first, last int64) error {
	header, err := json.Marshal(r.Header)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(to)
	fmt.Fprintf(w, "%s,\"cycles\":[", header[:len(header)-1])
	separator := "\n"
	err = r.Decode(ctx, first, last, func(c Cycle) error {
		text, err := json.Marshal(c)
		fmt.Fprintf(w, "%s%s", separator, text)
		separator = ",\n"
		return err
	})
	fmt.Fprintf(w, "\n],\"sound\":%t}\n", err == nil)
	return errors.Join(err, w.Flush())
}
