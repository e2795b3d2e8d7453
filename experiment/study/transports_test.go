package study

import "testing"

func TestTransportsClaimNothingWithoutMeasuring(t *testing.T) {
	for _, c := range reproduce(t, "transports", Options{}, "warmup=0 cycles=1") {
		if c.Holds {
			t.Errorf("%+v", c)
		}
	}
}
