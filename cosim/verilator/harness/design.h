// Steps a Verilated design through frames of pins. pins.h, written for each
// design, lists its ports and the word of a frame at which each begins.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "Vdesign.h"
#include "pins.h"
#include "verilated.h"

#ifdef HWSIM_TRACE
#include "verilated_vcd_c.h"

// Dumps every signal in the cycles that the plusargs name.
class Waveform {
 public:
  void Open(VerilatedContext& context, Vdesign& top) {
    const auto plusarg = [&](const char* name) -> std::string {
      return context.commandArgsPlusMatch(name) + 1 + std::strlen(name);
    };
    first_ = std::stoll(plusarg("hwsim_first="));
    last_ = std::stoll(plusarg("hwsim_last="));
    context.traceEverOn(true);
    top.trace(&dump_, 99);
    dump_.open(plusarg("hwsim_trace=").c_str());
  }

  // Follows each half of a cycle.
  void Sample() {
    if (half_ >= 2 * first_ && half_ / 2 <= last_) {
      dump_.dump(uint64_t(5 * half_));
      dump_.flush();  // a kill may follow
    }
    ++half_;
  }

 private:
  VerilatedVcdC dump_;
  int64_t first_, last_, half_ = -2;  // a cycle of reset comes before cycle 0
};
#else
struct Waveform {
  void Open(VerilatedContext&, Vdesign&) {}
  void Sample() {}
};
#endif

class Design {
 public:
  // Starts from random state, and applies one cycle of reset.
  explicit Design(int seed, int argc = 0, char** argv = nullptr) : top_(Randomized(context_, seed), "") {
    context_.commandArgs(argc, argv);
    waveform_.Open(context_, top_);
    uint64_t in[kInputWords] = {1}, out[kOutputWords] = {};
    Step(in, out);
  }

  // Applies the inputs, samples the outputs into the pins' bits of a frame, and
  // makes the rising clock edge.
  void Step(const uint64_t* in, uint64_t* out) {
#define LOAD(port, word) std::memcpy(static_cast<void*>(&top_.port), in + word, sizeof top_.port);
#define STORE(port, word) std::memcpy(out + word, &top_.port, sizeof top_.port);
    // Assertions rest in reset, where state and inputs may be anything.
    if (const bool running = !in[0]; running != running_) context_.assertOn(running_ = running);
    INPUTS(LOAD)
    top_.clk_i = 0;
    top_.eval();
    waveform_.Sample();
    OUTPUTS(STORE)
    top_.clk_i = 1;
    top_.eval();
    waveform_.Sample();
  }

  // Runs the final blocks.
  void Finish() {
    context_.assertOn(true);
    top_.final();
  }

  // Whether an assertion, $stop or $finish has ended the run.
  bool Stopped() const { return context_.gotFinish(); }
  bool Failed() const { return context_.gotError(); }

#ifdef HWSIM_COVERAGE
  ~Design() {
    const std::string plusarg = context_.commandArgsPlusMatch("coverage=");
    if (!plusarg.empty()) context_.coveragep()->write(plusarg.substr(plusarg.find('=') + 1).c_str());
  }
#endif

 private:
  static VerilatedContext* Randomized(VerilatedContext& context, int seed) {
    context.randReset(2);
    context.randSeed(seed);
    context.fatalOnError(false);
    return &context;
  }

  VerilatedContext context_;
  Vdesign top_;
  Waveform waveform_;
  bool running_ = true;
};
