// What the Verilated code of a design with mutants calls.
#pragma once

inline int live_mutant = -1;
inline bool reached_mutants[kMutants];

inline bool Mutant(int number) {
  reached_mutants[number] = true;
  return number == live_mutant;
}
