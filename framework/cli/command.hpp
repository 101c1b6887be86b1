// What a command declares, and what it gets from the command line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::cli {

enum ExitStatus : int { done = 0, failed = 1, refused = 2, interrupted = 130 };

struct Flag {
  std::string name;   // "output,o" for --output and -o
  std::string value;  // its placeholder in help; empty for a switch
  std::string help;
  bool repeatable = false;
  bool may_be_empty = false;
  bool of_data = false;  // help lists those on how to read the data apart
};

struct Arguments {
  std::vector<std::string> operands;
  std::vector<std::string> passed_on;  // what follows --, for a command that passes it on
  std::map<std::string, std::vector<std::string>, std::less<>> flags;

  bool has(std::string_view flag) const { return flags.contains(flag); }
  std::optional<std::string> text(std::string_view flag) const;
  std::vector<std::string> texts(std::string_view flag) const;

  // Each refuses what is absent, malformed or out of range.
  std::string required(std::string_view flag) const;
  std::optional<std::int64_t> integer(std::string_view flag, std::int64_t lowest, std::int64_t highest) const;
};

struct Command {
  std::string name;      // one word, or two as in "plugin new"
  std::string operands;  // as in help: "MODEL DATA", "[METHOD]" or "NAME..."; their number is checked against this
  std::string summary;
  std::vector<Flag> flags;
  int (*run)(const Arguments&) = nullptr;
  bool passes_on = false;
};

// Refuses an unknown flag or a wrong number of operands. Every command takes --help.
Arguments parse(const Command& command, std::span<const std::string> words);

std::string help(const Command& command);

// A line on standard error: progress, a notice or an error.
void tell(const std::string& message);

// Results, on standard output.
void print(std::string_view text);

// The width that tables on standard output may take.
std::size_t terminal_width();

}  // namespace skewbench::cli
