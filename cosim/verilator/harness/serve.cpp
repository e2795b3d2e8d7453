// Runs a design for hwsim. Frames pass through shared memory, a ring of slots that
// each hold inputs and then outputs. A count of cycles on standard input says that
// the next slot is ready. The answer on standard output is the count that was run,
// and whether the design has stopped. The end of the input runs its final blocks.
// Whatever the design prints goes to standard error.
//
//   program SEED SLOTS CYCLES_PER_SLOT [PLUSARG...]
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "design.h"

constexpr int kSharedMemory = 3;                      // a file descriptor
constexpr int kAssertionFailed = 10, kFinished = 11;  // exit statuses

int main(int argc, char** argv) {
  if (argc < 4) return EXIT_FAILURE;
  const size_t slots = std::atoi(argv[2]), slotCycles = std::atoi(argv[3]);
  const size_t slotWords = slotCycles * (kInputWords + kOutputWords);
  void* const ring = mmap(nullptr, 8 * slots * slotWords, PROT_READ | PROT_WRITE, MAP_SHARED, kSharedMemory, 0);
  if (ring == MAP_FAILED) return EXIT_FAILURE;
  const int answers = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  Design design(std::atoi(argv[1]), argc, argv);
  for (size_t slot = 0; !design.Stopped(); slot = (slot + 1) % slots) {
    uint32_t cycles, done = 0;
    if (read(STDIN_FILENO, &cycles, sizeof cycles) != sizeof cycles) {
      design.Finish();
      return design.Failed() ? kAssertionFailed : EXIT_SUCCESS;
    }
    const uint64_t* in = static_cast<uint64_t*>(ring) + slot * slotWords;
    uint64_t* out = static_cast<uint64_t*>(ring) + slot * slotWords + slotCycles * kInputWords;
    for (; done < cycles && !design.Stopped(); ++done, in += kInputWords, out += kOutputWords) design.Step(in, out);
    std::fflush(stdout);  // a kill may follow
    const uint32_t answer[] = {done, design.Stopped()};
    if (write(answers, answer, sizeof answer) != sizeof answer) return EXIT_FAILURE;
  }
  return design.Failed() ? kAssertionFailed : kFinished;
}
