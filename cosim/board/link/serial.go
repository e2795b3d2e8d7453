//go:build linux || windows || cgo

package link

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/tarm/serial"
)

const (
	readTimeout   = 100 * time.Millisecond // the least that the library has
	maxSerialBaud = 4_000_000
)

type serialPort struct {
	*serial.Port
	lock *flock.Flock
}

func openSerial(path string, baud int) (Transport, error) {
	if baud > maxSerialBaud {
		return nil, fmt.Errorf("%w: a serial port stops at %d; use --port usb", errBaud, maxSerialBaud)
	}
	// Two programs on one port would take each other's replies. Windows sees to that itself.
	lock := flock.New(path, flock.SetFlag(os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK))
	if runtime.GOOS != "windows" {
		if free, err := lock.TryLock(); errors.Is(err, os.ErrPermission) {
			return nil, fmt.Errorf("%w; `hwsim board list --udev` prints rules that grant access", err)
		} else if err != nil {
			return nil, fmt.Errorf("%w; is the board plugged in? `hwsim board list` shows those that are", err)
		} else if !free {
			return nil, errors.New("another program is using the port")
		}
	}
	port, err := serial.OpenPort(&serial.Config{Name: path, Baud: baud, ReadTimeout: readTimeout})
	if err != nil {
		const text = "it does not work as a serial port at %d baud (other than the standard rates need --port usb): %w"
		return nil, errors.Join(fmt.Errorf(text, baud, err), lock.Close())
	}
	return serialPort{port, lock}, nil
}

// Read tells a hang-up from a time-out, which the library reports alike, by how soon it comes.
func (p serialPort) Read(buffer []byte) (int, error) {
	start := time.Now()
	n, err := p.Port.Read(buffer)
	if err == io.EOF && time.Since(start) > readTimeout/2 {
		err = nil
	}
	return n, err
}

func (p serialPort) Close() error { return errors.Join(p.Port.Close(), p.lock.Close()) }
