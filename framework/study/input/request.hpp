// What a user asked for, and the record of it that a result folder keeps, from which the study can be run again.
#pragma once

#include <filesystem>
#include <span>

#include "core/outline.hpp"
#include "study/input/node.hpp"

namespace skewbench::study {

// Data and flags override the file.
struct Request {
  std::filesystem::path file{};  // empty if there is none
  std::string text{};            // its content
  std::vector<std::string> data{};
  std::vector<core::Named> flags{};  // among key_flags() and data::option_keys()
  std::filesystem::path folder{};    // where the paths of data and flags start, if not here
};

// A file of the user's own that the study read.
struct OwnFile {
  enum class Role { data, source, plugin };
  std::filesystem::path path;
  Role role = Role::source;
  std::string hash{};  // of its bytes at the time; none for a pipe
};

struct Record {
  Request request;  // with an absolute file and folder
  std::vector<OwnFile> files;
};

// For core::Outline::request.
std::string write_record(const Request& request, std::span<const OwnFile> files);

// Refuses results that keep too little.
Record read_record(const std::string& text, const core::Outline& outline);

// A merged study's Outline::request is those of its parts. Any other study has none.
std::string write_merged_record(std::span<const std::string> records);
std::vector<std::string> merged_records(const core::Outline& outline);

// The recorded request, with whatever `changes` gives in the place of its own. Refuses a merged study.
Request again(const core::Outline& outline, const Request& changes);

struct KeyFlag {
  std::string_view name;
  std::string_view key;    // "split.folds"
  std::string_view value;  // its placeholder in help
  std::string_view help;
  bool repeatable = false;
};

// Those on how to read the data come last.
std::vector<KeyFlag> key_flags();

// The data and flags as a study of their own.
Node as_study(const Request& request);

// The same for a shell, each word after a space.
std::string as_words(const Request& request);

}  // namespace skewbench::study
