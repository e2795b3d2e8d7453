//go:build !linux && !windows && !cgo

package link

import "errors"

func openSerial(string, int) (Transport, error) {
	return nil, errors.New("on this system serial ports need a build with cgo; use --port usb")
}
