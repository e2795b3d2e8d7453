package vector_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/cosim/vector"
	"hwsim/vectors"
)

func ExampleReader() {
	file, err := vectors.Files.Open("rr_arbiter/ports_5.hwv")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	reader, err := vector.NewReader("ports_5.hwv", file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reader.Unit, reader.Settings())
	fmt.Println("sound:", reader.Finish(context.Background()) == nil)
	// Output:
	// rr_arbiter Ports=5
	// sound: true
}
