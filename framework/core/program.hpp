// Starting another program, with no shell between. It never outlives this process, and starts no thread here.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skewbench::core {

// Whether there is a program of this name on the PATH, or at this path if it has a slash.
bool is_installed(const std::string& program);

// A running program, which is killed on destruction. Its errors go straight to the user.
class Program {
 public:
  // `input` is the descriptor that becomes its standard input. read() takes what it writes to its own descriptor
  // `answers`; if that is not its standard output, whatever it prints joins its errors and cannot intrude.
  // A program that cannot be started is a std::system_error, so ask is_installed() first.
  explicit Program(const std::vector<std::string>& words, int input = 0, int answers = 1);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // Fills `bytes`, and returns how many there were: fewer only when the program has no more to say.
  std::size_t read(std::span<char> bytes);

  // Waits for its end.
  bool succeeds();

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

// All that a program prints, or nothing if it fails.
std::optional<std::string> output_of(const std::vector<std::string>& words, int input = 0, int answers = 1);

}  // namespace skewbench::core
