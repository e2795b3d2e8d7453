package ghdl_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"

	"hwsim/cosim/ghdl"
	"hwsim/cosim/pins"
)

// This needs GHDL.
func Example() {
	path, err := filepath.Abs("testdata/operators.vhd")
	if err != nil {
		log.Fatal(err)
	}
	design, err := ghdl.Read([]ghdl.File{{Path: path}})
	if err != nil {
		log.Fatal(err)
	}
	verilog, err := design.Verilog(context.Background(), "operators", []pins.Param{{Name: "Mask", Value: "00001111"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(design.Entities[0].Generics, strings.Fields(verilog)[:2])
	// Output: [{Mask std_logic_vector } {Inverts boolean false}] [module Operators]
}
