// Reading files, and replacing them so that a kill or a full disk leaves the old one whole.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace skewbench::core {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// Writes every byte. False on an error, with errno set.
bool write_all(int descriptor, std::string_view bytes);

// Refuses a file that cannot be read.
std::string read_file(const std::filesystem::path& path);

// Whether to wait for the disk. Skip it only for a file that can be made again, since a power cut may empty it.
enum class Sync { wait, skip };

// Takes the place of `path` on commit(), and leaves no trace without it. A symbolic link is followed, and a device or
// pipe such as /dev/stdout is written directly. Refuses a place that cannot be written, so make it before the work.
// A failure to write after that is a std::system_error.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit(Sync sync = Sync::wait);

 private:
  void flush();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;  // empty when writing directly
  Descriptor file_;
  bool nameless_ = false;  // the file gets its temporary name only once it is whole
  std::string buffer_;
};

// Replaces a file atomically, and makes its folder if need be.
void write_file(const std::filesystem::path& path, std::string_view content, Sync sync = Sync::wait);

}  // namespace skewbench::core
