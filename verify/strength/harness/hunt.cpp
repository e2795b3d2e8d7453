// Plays one vector on many mutants. Standard input has, for each cycle, the inputs,
// the expected outputs, and a mask of those that are checked. Standard output gets a
// letter for each mutant, and nothing if the design fails without any.
//
//   program SEED CYCLES MUTANT...
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "design.h"
#include "mutant.h"

constexpr char kKilled = 'k', kSurvived = 's', kNotReached = '-', kCrashed = 'c';

struct Cycle {
  uint64_t in[kInputWords], want[kOutputWords], checked[kOutputWords];
};

static bool Passes(int seed, const std::vector<Cycle>& cycles) {
  Design design(seed);
  uint64_t out[kOutputWords] = {};
  for (const Cycle& cycle : cycles) {
    design.Step(cycle.in, out);
    uint64_t wrong = design.Stopped();
    for (int i = 0; i < kOutputWords; ++i) wrong |= (out[i] ^ cycle.want[i]) & cycle.checked[i];
    if (wrong) return false;
  }
  return true;
}

// Verilator aborts on logic that never settles. Any other signal, the alarm's too, says nothing of the vector.
static char VerdictOf(int status) {
  if (WIFSIGNALED(status)) return WTERMSIG(status) == SIGABRT ? kKilled : kCrashed;
  return status == 0 ? kSurvived : kKilled;
}

int main(int argc, char** argv) {
  const int seed = std::atoi(argv[1]), answers = dup(STDOUT_FILENO);
  std::vector<Cycle> cycles(std::atol(argv[2]));
  if (std::fread(cycles.data(), sizeof(Cycle), cycles.size(), stdin) != cycles.size()) return EXIT_FAILURE;
  dup2(STDERR_FILENO, STDOUT_FILENO);

  const auto start = std::chrono::steady_clock::now();
  if (!Passes(seed, cycles)) return EXIT_SUCCESS;
  const unsigned patience = 60 + 100 * std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  // Each mutant has a process of its own, since its logic may never settle.
  for (int i = 3; i < argc; ++i) {
    char verdict = kNotReached;
    if (live_mutant = std::atoi(argv[i]); reached_mutants[live_mutant]) {
      const pid_t child = fork();
      if (child == 0) {
        alarm(patience);
        _exit(!Passes(seed, cycles));
      }
      int status;
      if (child < 0 || waitpid(child, &status, 0) != child) return EXIT_FAILURE;
      verdict = VerdictOf(status);
    }
    if (write(answers, &verdict, 1) != 1) return EXIT_FAILURE;
  }
}
