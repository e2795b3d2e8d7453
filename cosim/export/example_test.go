package export_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"hwsim/cosim/export"
	"hwsim/vectors"
)

func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	source, err := export.Open(ctx, "rr_arbiter/ports_5.hwv", nil, vectors.Files.Open)
	if err != nil {
		log.Fatal(err)
	}
	paths, err := source.Write(ctx, folder, export.VCD, export.CSV)
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range paths {
		fmt.Println(filepath.Base(path))
	}
	// Output:
	// ports_5.vcd
	// ports_5.csv
}
