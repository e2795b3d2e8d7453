package strength_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/verify/strength"
)

func ExampleCover() {
	shipped, err := strength.Load(context.Background(), nil, "builtin:voq_buffer")
	if err != nil {
		log.Fatal(err)
	}
	coverage, err := strength.Cover(shipped)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("corners that the vectors miss:", len(coverage.Missed()))
	// Output: corners that the vectors miss: 0
}
