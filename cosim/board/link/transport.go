package link

import (
	"io"
	"strings"
	"sync"
	"time"
)

// Transport carries bytes to and from a board. One goroutine may read while another
// writes. A Read gives up within a fraction of a second, and then returns 0 and no error.
type Transport interface{ io.ReadWriteCloser }

// Opener opens a board's transport at a baud rate.
type Opener func(baud int) (Transport, error)

// Port returns the opener of a serial port's path, or of "usb[:SERIAL[:CHANNEL]]"
// for direct USB to an FTDI bridge.
func Port(name string) Opener {
	kind, rest, _ := strings.Cut(name, ":")
	if !strings.EqualFold(kind, "usb") {
		return func(baud int) (Transport, error) { return openSerial(name, baud) }
	}
	serial, channel, _ := strings.Cut(rest, ":")
	return func(baud int) (Transport, error) { return openUSB(serial, strings.ToUpper(channel), baud) }
}

// pump runs a transport, so that no one else waits on it.
type pump struct {
	transport Transport
	outgoing  chan []byte
	failed    chan error
	stop      chan struct{}
	running   sync.WaitGroup
}

// startPump passes what arrives to incoming.
func startPump(t Transport, incoming chan<- []byte) *pump {
	p := &pump{
		transport: t,
		outgoing:  make(chan []byte, 4*MaxWindow), failed: make(chan error, 2), stop: make(chan struct{}),
	}
	p.repeat(func() (err error) {
		select {
		case line := <-p.outgoing:
			_, err = t.Write(line)
		case <-p.stop:
		}
		return err
	})
	buffer := make([]byte, 4096)
	p.repeat(func() error {
		n, err := t.Read(buffer)
		if n > 0 {
			select {
			case incoming <- append([]byte(nil), buffer[:n]...):
			default: // nobody listens; to the protocol that is one more loss
			}
		}
		return err
	})
	return p
}

func (p *pump) repeat(work func() error) {
	p.running.Go(func() {
		for {
			select {
			case <-p.stop:
				return
			default:
			}
			if err := work(); err != nil {
				p.failed <- err
				return
			}
		}
	})
}

// send queues bytes, or loses them if the transport is stuck.
func (p *pump) send(line []byte) {
	select {
	case p.outgoing <- line:
	default:
	}
}

// close closes the transport once it is out of use. It does not wait long for one that is stuck.
func (p *pump) close() {
	close(p.stop)
	closed := make(chan struct{})
	go func() {
		p.running.Wait()
		_ = p.transport.Close() // nothing is left to lose
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}
