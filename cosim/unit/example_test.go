package unit_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/scenario"
)

// delayKeys is the table [delay] of a scenario.
type delayKeys struct {
	Width int `toml:"width" range:"1 64"`
}

// delayTwin is a register.
type delayTwin struct {
	data, delayed pins.Pin
	value         uint64
}

func (t *delayTwin) Reset()                 { t.value = 0 }
func (t *delayTwin) Eval(_, out pins.Frame) { out[t.delayed.Word] = t.value }

func (t *delayTwin) Tick(in, _ pins.Frame) error {
	t.value = in[t.data.Word]
	return nil
}

func init() {
	unit.Register(unit.Definition{
		Name:    "delay",
		Summary: "delays a word by a cycle",
		Keys:    delayKeys{Width: 8},
		Params: func(s *scenario.Scenario) []pins.Param {
			return unit.Params("Width", scenario.Keys[delayKeys](s).Width)
		},
		Declare: func(d *unit.Declaration) {
			width := d.Number("Width", 1, 64)
			data := d.Input(pins.Pin{Name: "data", Bits: width})
			delayed := d.Output(pins.Pin{Name: "delayed", Bits: width})
			d.NewTwin = func() unit.Twin { return &delayTwin{data: data, delayed: delayed} }
		},
	})
}

// A unit with a key of its own. With a Target, the checker would hold RTL to its twin.
func Example() {
	s, err := scenario.Parse("example", `unit = "delay"`, "delay.width=5", "warmup=0", "cycles=1000")
	if err != nil {
		log.Fatal(err)
	}
	result, err := cosim.Checker{}.Scenario(context.Background(), s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Spec.Unit, result.Spec.Settings(), result.Cycles)
	// Output: delay Width=5 1000
}
