package generate_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"hwsim/verify/generate"
)

func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	from, to := "../../examples/designs/arbiter.toml", filepath.Join(folder, "arbiter.hwv")
	planned, err := generate.FromScenario(ctx, from, "", to, []string{"warmup=0", "cycles=500"})
	if err != nil {
		log.Fatal(err)
	}
	err = planned.Write(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(planned.Cycles, "cycles of", planned.Unit)
	// Output: 500 cycles of rr_arbiter
}
