//go:build linux || darwin

package link

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

const ftdiVendor = 0x0403

// ftdiProducts lists the bridges, each with the channel that boards use as a UART.
var ftdiProducts = []struct {
	id      int32
	channel string
}{{0x6010, "B"}, {0x6011, "B"}, {0x6014, "A"}, {0x6015, "A"}, {0x6001, "A"}}

// ftdiContext is how libftdi's struct ftdi_context begins.
type ftdiContext struct{ _, handle uintptr }

// ftdiDevices is libftdi's struct ftdi_device_list.
type ftdiDevices struct {
	next   *ftdiDevices
	device uintptr
}

// ftdi holds the functions of libftdi, and one of the libusb that it loads.
var ftdi struct {
	new          func() *ftdiContext
	free         func(*ftdiContext)
	errorText    func(*ftdiContext) string
	findAll      func(c *ftdiContext, list **ftdiDevices, vendor, product int32) int32
	freeList     func(list **ftdiDevices)
	describe     func(c *ftdiContext, device uintptr, _ *byte, _ int32, _ *byte, _ int32, serial []byte, room int32) int32
	setInterface func(*ftdiContext, int32) int32
	open         func(c *ftdiContext, device uintptr) int32
	close, flush func(*ftdiContext) int32
	setBitMode   func(c *ftdiContext, mask, mode uint8) int32
	setBaud      func(*ftdiContext, int32) int32
	setLine      func(c *ftdiContext, bits, stopBits, parity int32) int32
	setFlow      func(*ftdiContext, int32) int32
	setLatency   func(c *ftdiContext, milliseconds uint8) int32
	read, write  func(*ftdiContext, []byte, int32) int32
	autoDetach   func(handle uintptr, on int32) int32
}

// ftdiLibrary says where libftdi is. On Apple's processors Homebrew keeps it where the loader does not look.
func ftdiLibrary() string {
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "darwin/arm64":
		return "/opt/homebrew/lib/libftdi1.2.dylib"
	case "darwin/amd64":
		return "libftdi1.2.dylib"
	}
	return "libftdi1.so.2"
}

var loadFTDI = sync.OnceValue(func() error {
	library, err := purego.Dlopen(ftdiLibrary(), purego.RTLD_NOW)
	for name, function := range map[string]any{
		"ftdi_new": &ftdi.new, "ftdi_free": &ftdi.free, "ftdi_get_error_string": &ftdi.errorText,
		"ftdi_usb_find_all": &ftdi.findAll, "ftdi_list_free": &ftdi.freeList, "ftdi_set_interface": &ftdi.setInterface,
		"ftdi_usb_get_strings": &ftdi.describe, "ftdi_usb_open_dev": &ftdi.open,
		"ftdi_usb_close": &ftdi.close, "ftdi_tcioflush": &ftdi.flush,
		"ftdi_set_bitmode": &ftdi.setBitMode, "ftdi_set_baudrate": &ftdi.setBaud, "ftdi_set_line_property": &ftdi.setLine,
		"ftdi_setflowctrl": &ftdi.setFlow, "ftdi_set_latency_timer": &ftdi.setLatency,
		"ftdi_read_data": &ftdi.read, "ftdi_write_data": &ftdi.write,
		"libusb_set_auto_detach_kernel_driver": &ftdi.autoDetach,
	} {
		var address uintptr
		if err == nil {
			address, err = purego.Dlsym(library, name)
		}
		if err != nil {
			return fmt.Errorf("direct USB needs libftdi 1.5 or later; "+
				"get it with: sudo apt-get install libftdi1-2, or brew install libftdi (%w)", err)
		}
		purego.RegisterFunc(function, address)
	}
	return nil
})

// usbPort is a channel of an FTDI bridge.
type usbPort struct{ context *ftdiContext }

func openUSB(serial, channel string, baud int) (Transport, error) {
	if err := loadFTDI(); err != nil {
		return nil, err
	}
	p := usbPort{ftdi.new()}
	if p.context == nil {
		return nil, errors.New("libftdi cannot reach this machine's USB")
	}
	if err := p.claim(serial, channel); err != nil {
		ftdi.free(p.context)
		return nil, err
	}
	if err := p.configure(baud); err != nil {
		_ = p.Close() // only this hands the channel back to the kernel's serial driver
		return nil, err
	}
	return p, nil
}

const accessAdvice = "close programs that use it, or grant access with the rules of `hwsim board list --udev`"

// claim opens the bridge with that serial number or, given none, the only one. libftdi's own search
// would give up at the first bridge that has no serial number, or that is another user's.
func (p usbPort) claim(serial, channel string) error {
	var devices []uintptr
	var usualChannel string
	missing := errors.New("no such FTDI bridge is attached; is the board plugged in? " +
		"`hwsim board list` shows those that are")
	for _, product := range ftdiProducts {
		var list *ftdiDevices
		ftdi.findAll(p.context, &list, ftdiVendor, product.id)
		defer ftdi.freeList(&list)
		for d := list; d != nil; d = d.next {
			if matches, err := p.hasSerial(d.device, serial); matches {
				devices = append(devices, d.device)
				usualChannel = product.channel
			} else if err != nil {
				const text = "no such FTDI bridge is seen, but one does not tell its serial number (%w); %s"
				missing = fmt.Errorf(text, err, accessAdvice)
			}
		}
	}
	channel = cmp.Or(channel, usualChannel)
	index := strings.Index("ABCD", channel)
	switch {
	case len(devices) == 0:
		return missing
	case len(devices) > 1:
		const text = "%d such FTDI bridges are attached; name one as --port usb:SERIAL (see `hwsim board list`)"
		return fmt.Errorf(text, len(devices))
	case len(channel) != 1 || index < 0:
		return fmt.Errorf("there is no channel %q; want A, B, C or D", channel)
	case ftdi.setInterface(p.context, int32(index+1)) < 0 || ftdi.open(p.context, devices[0]) < 0:
		return fmt.Errorf("%w; %s", p.failure(), accessAdvice)
	}
	ftdi.autoDetach(p.context.handle, 1) // so that the serial port comes back afterwards
	return nil
}

func (p usbPort) hasSerial(device uintptr, serial string) (bool, error) {
	if serial == "" {
		return true, nil
	}
	text := make([]byte, 256)
	_, err := p.transferred(ftdi.describe(p.context, device, nil, 0, nil, 0, text, int32(len(text))))
	return unix.ByteSliceToString(text) == serial, err
}

// configure sets 8 data bits, no parity, 1 stop bit and no flow control. The latency
// timer holds back a short reply, by default for 16 ms.
func (p usbPort) configure(baud int) error {
	c := p.context
	if ftdi.setBitMode(c, 0, 0) < 0 || ftdi.setLine(c, 8, 0, 0) < 0 || ftdi.setFlow(c, 0) < 0 {
		return p.failure()
	}
	if ftdi.setLatency(c, 1) < 0 || ftdi.flush(c) < 0 {
		return p.failure()
	}
	const unsupported = -1
	status := ftdi.setBaud(c, int32(baud))
	_, err := p.transferred(status)
	if status == unsupported {
		return fmt.Errorf("%w: %w", errBaud, err)
	}
	return err
}

func (p usbPort) failure() error { return errors.New("libftdi: " + ftdi.errorText(p.context)) }

func (p usbPort) transferred(count int32) (int, error) {
	if count < 0 {
		return 0, p.failure()
	}
	return int(count), nil
}

// Read asks for little, since libftdi goes on reading for as long as bytes come and there is room.
func (p usbPort) Read(buffer []byte) (int, error) {
	return p.transferred(ftdi.read(p.context, buffer, int32(min(len(buffer), 64))))
}

func (p usbPort) Write(line []byte) (int, error) {
	return p.transferred(ftdi.write(p.context, line, int32(len(line))))
}

func (p usbPort) Close() error {
	defer ftdi.free(p.context)
	_, err := p.transferred(ftdi.close(p.context))
	return err
}
