// What the Verilated code of a user's design with mutants calls. The plusarg +mutant=N turns one on.
// With +reach=PATH the program adds a line to that file as it ends, with a letter for each mutant.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "verilated.h"

constexpr char kNotBuilt = 'n', kNotReached = '-', kReached = 'r';

struct Mutants {
  Mutants() { std::memset(letters, kNotBuilt, kMutants); }

  ~Mutants() {
    if (std::FILE* file = std::fopen(path.c_str(), "a")) {
      std::fprintf(file, "%.*s\n", kMutants, letters);
      std::fclose(file);
    }
  }

  void ReadPlusargs() {
    path = Plusarg("reach=");
    live = std::atoi(Plusarg("mutant=").c_str());
    known = true;
  }

  static std::string Plusarg(const char* name) {
    const std::string whole = Verilated::commandArgsPlusMatch(name);
    return whole.substr(whole.find('=') + 1);
  }

  char letters[kMutants];
  std::string path;
  int live = -1;
  bool known = false;
};

__attribute__((init_priority(101))) inline Mutants mutants;

// Only the mutants that Verilator has kept have this variable.
template <int number>
inline const bool built = mutants.letters[number] = kNotReached;

template <int number>
inline bool Mutant() {
  (void)&built<number>;
  if (__builtin_expect(!mutants.known, false)) mutants.ReadPlusargs();
  mutants.letters[number] = kReached;
  return number == mutants.live;
}
