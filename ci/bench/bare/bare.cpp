// The limit for `verify`: the same design fed the same stimulus from memory, with
// nothing compared. Prints the seconds that the loop alone takes.
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

#include "design.h"

int main(int, char** argv) {
  std::vector<uint64_t> in(std::filesystem::file_size(argv[1]) / 8);
  std::ifstream(argv[1], std::ios::binary).read(reinterpret_cast<char*>(in.data()), 8 * in.size());
  Design design(1);
  uint64_t out[kOutputWords];
  const auto start = std::chrono::steady_clock::now();
  for (size_t word = 0; word < in.size(); word += kInputWords) design.Step(&in[word], out);
  std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return design.Stopped();
}
