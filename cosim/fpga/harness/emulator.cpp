// Runs a board's top level behind a model of its USB bridge, whose far end is standard
// input. The UART's two wires are driven and sampled bit by bit. SIGUSR1 presses the
// button. It prints an empty line once it runs, and at SIGTERM the cycles that the line was in use.
//
//   program OSCILLATOR_HZ BAUD
//
// board.h defines FIRST_STATE, and BUTTON as the level of a pressed button if there is one.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "Vdesign.h"
#include "board.h"
#include "verilated.h"

static volatile std::sig_atomic_t stopped, pressed;

// The bridge's UART. Time is in cycles of the board's oscillator.
struct Uart {
  double bit;
  std::string to_board, from_board;
  size_t taken = 0;
  unsigned sending = 0, receiving = 0;  // bits, above which a one marks the end
  double next_out = 0, next_in = 0;
  long first_use = -1, last_use = 0;

  bool Step(long now, bool line) {
    if (sending > 1 && now >= next_out) sending >>= 1, next_out += bit;
    if (sending <= 1 && taken < to_board.size()) {
      if (now >= next_out - bit + 1) next_out = now + bit;  // after a pause
      sending = 0x600 | static_cast<unsigned char>(to_board[taken++]) << 1;
      if (last_use = now; first_use < 0) first_use = now;
    }
    if (receiving == 0 && !line) receiving = 1 << 9, next_in = now + 1.5 * bit - 1;
    else if (receiving != 0 && now >= next_in) {
      receiving = receiving >> 1 | line << 9, next_in += bit;
      if (receiving & 1) from_board += static_cast<char>(receiving >> 1), receiving = 0, last_use = now;
    }
    return sending <= 1 || (sending & 1);
  }
};

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  std::signal(SIGTERM, [](int) { stopped = 1; });
  std::signal(SIGUSR1, [](int) { pressed = 1; });
  fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
  const int host = STDIN_FILENO;

  // The bridge has a crystal of its own, here 0.5% slow. It takes bytes from the host
  // in each USB microframe, and hands them over by the packet or when its latency timer ends.
  const double hertz = std::atof(argv[1]);
  const long microframe = hertz / 8000, latency = 8;
  const size_t packet = 510, buffer = 4096;
  Uart uart{1.005 * hertz / std::atof(argv[2])};

  VerilatedContext context;
  context.randReset(FIRST_STATE);
  context.randSeed(1);
  Vdesign top(&context, "");
  top.rx = 1;
  for (long frame = 0, now = 0; !stopped; ++frame) {
#ifdef BUTTON
    top.button = pressed ? BUTTON : !BUTTON;
#endif
    pressed = 0;
    for (const long end = now + microframe; now < end; ++now) {
      top.clk = 0;
      top.eval();
      top.clk = 1;
      top.eval();
      top.rx = uart.Step(now, top.tx);
    }
    if (frame == 0) {
      uart.from_board.clear();  // the line may glitch at power-up
      if (write(STDOUT_FILENO, "\n", 1) != 1) return EXIT_FAILURE;
    }
    if (!uart.from_board.empty() && (frame % latency == 0 || uart.from_board.size() >= packet)) {
      (void)!write(host, uart.from_board.data(), uart.from_board.size());  // what nobody reads is lost
      uart.from_board.clear();
    }
    // A board that has been quiet for longer than any command takes need not keep a core busy.
    pollfd wait{host, POLLIN};
    if (now - uart.last_use > 32768 * uart.bit) poll(&wait, 1, 200);
    uart.to_board.erase(0, uart.taken);
    uart.taken = 0;
    char bytes[buffer];
    if (const ssize_t count = read(host, bytes, buffer - uart.to_board.size()); count > 0) uart.to_board.append(bytes, count);
  }
  std::printf("%ld\n", uart.first_use < 0 ? 0 : uart.last_use - uart.first_use);
}
