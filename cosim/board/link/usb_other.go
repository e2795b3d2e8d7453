//go:build !linux && !darwin

package link

import "errors"

func openUSB(string, string, int) (Transport, error) {
	return nil, errors.New("direct USB needs Linux or macOS; name the serial port instead")
}
