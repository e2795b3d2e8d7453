// Fakes an FT2232H with umockdev, below libusb, and runs a command beside it. The
// UART of channel B leads to a terminal, and works only at 12 Mbaud with 8N1.
//
//   umockdev-wrapper bridge TERMINAL UNPLUG_AFTER_BYTES COMMAND...
#include <errno.h>
#include <fcntl.h>
#include <linux/usbdevice_fs.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <umockdev.h>
#include <unistd.h>

#define NODE "/dev/bus/usb/001/002"
#define DESCRIPTORS                                                             \
  "120100020000004003041060000701020301" "090237000201008032"                   \
  "0904000002FFFFFF02" "07058102000200" "07050202000200" /* channel A */        \
  "0904010002FFFFFF02" "07058302000200" "07050402000200" /* channel B */

static const char device[] =
    "P: /devices/usb1/1-1\nN: bus/usb/001/002=" DESCRIPTORS "\n"
    "E: DEVNAME=" NODE "\nE: DEVTYPE=usb_device\nE: SUBSYSTEM=usb\nE: BUSNUM=001\nE: DEVNUM=002\n"
    "A: busnum=1\\n\nA: devnum=2\\n\nA: speed=480\\n\nA: bConfigurationValue=1\\n\nA: dev=189:1\\n\n"
    "H: descriptors=" DESCRIPTORS "\n";

enum { kPacket = 512, kSetBaud = 3, kSetFormat = 4, kSetLatency = 9, kGetDescriptor = 6 };

struct transfer {
  UMockdevIoctlData *urb, *buffer;
};

static int terminal, fast, plain, latency = 16;
static long unplug_after, written;
static GQueue finished, reading;

// Returns the length of the answer.
static int control(guint8* setup, int room) {
  const int request = setup[1], value = setup[2] | setup[3] << 8, index = setup[4] | setup[5] << 8;
  guint8* answer = setup + 8;
  if (setup[0] == 0x80 && request == kGetDescriptor) {  // the languages, or the serial number
    static const guint8 languages[] = {4, 3, 9, 4}, serial[] = {14, 3, 'F', 0, 'T', 0, '0', 0, '0', 0, '0', 0, '1', 0};
    const guint8* text = (value & 0xff) == 0 ? languages : serial;
    memcpy(answer, text, MIN(text[0], room));
    return MIN(text[0], room);
  }
  if ((index & 0xff) != 2) return 0;  // not for channel B
  if (request == kSetBaud) fast = value == 0 && index == 0x0202;
  if (request == kSetFormat) plain = value == 8;
  if (request == kSetLatency) fprintf(stderr, "interface 1: latency timer %d ms\n", latency = value);
  return 0;
}

// Every packet begins with two bytes of status, even one that has no data.
static int receive(guint8* buffer, int room) {
  struct pollfd wait = {terminal, POLLIN};
  int length = 0;
  poll(&wait, 1, latency);
  do {
    const int count = read(terminal, buffer + length + 2, kPacket - 2);
    memcpy(buffer + length, "\x32\x60", 2);
    length += 2 + (fast && plain ? MAX(count, 0) : 0);
  } while (length % kPacket == 0 && length + kPacket <= room);
  return length;
}

static int submit(UMockdevIoctlData* argument) {
  struct transfer* t = g_new(struct transfer, 1);
  t->urb = umockdev_ioctl_data_resolve(argument, 0, sizeof(struct usbdevfs_urb), NULL);
  struct usbdevfs_urb* urb = (void*)t->urb->data;
  t->buffer = umockdev_ioctl_data_resolve(t->urb, offsetof(struct usbdevfs_urb, buffer), urb->buffer_length, NULL);
  if (urb->type == USBDEVFS_URB_TYPE_CONTROL) {
    urb->actual_length = control(t->buffer->data, urb->buffer_length - 8);
  } else if (urb->endpoint == 0x04) {
    written += urb->actual_length = urb->buffer_length;
    if (fast && plain && write(terminal, t->buffer->data, urb->buffer_length) < 0) return errno;
  } else if (urb->endpoint != 0x83) {
    return ENOENT;
  }
  g_queue_push_tail(urb->endpoint == 0x83 ? &reading : &finished, t);
  return 0;
}

static int reap(UMockdevIoctlData* argument) {
  struct transfer* t = g_queue_pop_head(&finished);
  if (!t && (t = g_queue_pop_head(&reading))) {
    struct usbdevfs_urb* urb = (void*)t->urb->data;
    urb->actual_length = receive(t->buffer->data, urb->buffer_length);
  }
  if (!t) return EAGAIN;
  UMockdevIoctlData* place = umockdev_ioctl_data_resolve(argument, 0, sizeof(void*), NULL);
  umockdev_ioctl_data_set_ptr(place, 0, t->urb);
  umockdev_ioctl_data_unref(place);
  umockdev_ioctl_data_unref(t->buffer);
  umockdev_ioctl_data_unref(t->urb);
  g_free(t);
  return 0;
}

static void report_driver(UMockdevIoctlData* argument) {
  UMockdevIoctlData* data = umockdev_ioctl_data_resolve(argument, 0, sizeof(struct usbdevfs_ioctl), NULL);
  const struct usbdevfs_ioctl* request = (void*)data->data;
  if (request->ioctl_code == USBDEVFS_CONNECT) fprintf(stderr, "interface %d: driver attached\n", request->ifno);
  umockdev_ioctl_data_unref(data);
}

static gboolean handle(UMockdevIoctlBase* base, UMockdevIoctlClient* client) {
  UMockdevIoctlData* argument = umockdev_ioctl_client_get_arg(client);
  int error = 0;
  switch (umockdev_ioctl_client_get_request(client)) {
    case USBDEVFS_SUBMITURB: error = unplug_after && written > unplug_after ? ENODEV : submit(argument); break;
    case USBDEVFS_REAPURBNDELAY: error = reap(argument); break;
    case USBDEVFS_IOCTL: report_driver(argument); break;
    case USBDEVFS_GETDRIVER: error = ENODATA; break;
    case USBDEVFS_GET_CAPABILITIES: error = ENOTTY; break;
  }
  umockdev_ioctl_client_complete(client, error ? -1 : 0, error);
  return TRUE;
}

int main(int argc, char** argv) {
  if (argc < 4 || (terminal = open(argv[1], O_RDWR | O_NOCTTY | O_NONBLOCK)) < 0) return 100;
  unplug_after = atol(argv[2]);
  UMockdevTestbed* testbed = umockdev_testbed_new();
  UMockdevIoctlBase* handler = umockdev_ioctl_base_new();
  g_signal_connect(handler, "handle-ioctl", G_CALLBACK(handle), NULL);
  int status = 0;
  const gboolean ran = umockdev_testbed_add_from_string(testbed, device, NULL) && umockdev_testbed_attach_ioctl(testbed, NODE, handler, NULL) &&
                       g_spawn_sync(NULL, argv + 3, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL);
  g_object_unref(testbed);
  return ran && WIFEXITED(status) ? WEXITSTATUS(status) : 101;
}
