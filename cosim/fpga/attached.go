package fpga

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Bridge is an attached USB device that may be a board.
type Bridge struct {
	USB     string   `json:"usb"`
	Serial  string   `json:"serial"`
	Product string   `json:"product"`
	Ports   []string `json:"ports"`  // a board's UART is usually the last
	Boards  []string `json:"boards"` // that have such a bridge

	address string // its bus and its number there, as 1:4
}

// Attached looks for the boards' bridges in Linux's /sys. It opens none of them.
func Attached(sys fs.FS, boards []*Board) []Bridge {
	attached := []Bridge{}
	for _, bridge := range devices(sys) {
		for _, b := range boards {
			if b.USB == bridge.USB {
				bridge.Boards = append(bridge.Boards, b.Name)
			}
		}
		if bridge.Boards != nil {
			attached = append(attached, bridge)
		}
	}
	return attached
}

// devices lists all that are on USB.
func devices(sys fs.FS) (found []Bridge) {
	vendors, _ := fs.Glob(sys, "bus/usb/devices/*/idVendor")
	for _, vendor := range vendors {
		read := func(name string) string {
			text, _ := fs.ReadFile(sys, path.Join(path.Dir(vendor), name))
			return strings.TrimSpace(string(text))
		}
		bridge := Bridge{
			USB: read("idVendor") + ":" + read("idProduct"), Serial: read("serial"), Product: read("product"), Ports: []string{},
			address: read("busnum") + ":" + read("devnum"),
		}
		converters, _ := fs.Glob(sys, path.Dir(vendor)+"/*:*/ttyUSB*")
		modems, _ := fs.Glob(sys, path.Dir(vendor)+"/*:*/tty/tty*")
		for _, tty := range slices.Concat(converters, modems) {
			bridge.Ports = append(bridge.Ports, "/dev/"+path.Base(tty))
		}
		found = append(found, bridge)
	}
	return found
}
