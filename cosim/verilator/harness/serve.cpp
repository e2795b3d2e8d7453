// Answers each frame of inputs on standard input with a frame of outputs on
// standard output. Whatever the design prints goes to standard error.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "design.h"

namespace {

constexpr int kAssertionFailed = 10, kFinished = 11;  // exit statuses
constexpr size_t kInputBytes = 8 * kInputWords, kOutputBytes = 8 * kOutputWords;
constexpr size_t kCycles = (1 << 16) / (kInputBytes + kOutputBytes) + 1;  // at a time

bool WriteAll(int file, const char* bytes, size_t size) {
  for (ssize_t written; size > 0; bytes += written, size -= written) {
    if ((written = write(file, bytes, size)) < 0) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return EXIT_FAILURE;
  const int answers = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a hung design must not outlive hwsim
  for (int pipe : {STDIN_FILENO, answers}) fcntl(pipe, F_SETPIPE_SZ, 1 << 20);
#endif

  Design design(std::atoi(argv[1]));
  std::vector<uint64_t> in(kCycles * kInputWords), out(kCycles * kOutputWords);
  char* const bytes = reinterpret_cast<char*>(in.data());
  size_t held = 0;
  while (!design.Stopped()) {
    const ssize_t got = read(STDIN_FILENO, bytes + held, kCycles * kInputBytes - held);
    if (got <= 0) return got == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    held += got;
    size_t cycle = 0;
    for (; held >= kInputBytes && !design.Stopped(); held -= kInputBytes, ++cycle) {
      design.Step(&in[cycle * kInputWords], &out[cycle * kOutputWords]);
    }
    if (!WriteAll(answers, reinterpret_cast<char*>(out.data()), cycle * kOutputBytes)) return EXIT_FAILURE;
    std::memmove(bytes, bytes + cycle * kInputBytes, held);
  }
  return design.Failed() ? kAssertionFailed : kFinished;
}
