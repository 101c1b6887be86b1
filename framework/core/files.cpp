#include "core/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace skewbench::core {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 1 << 16> block;
  while (file) {
    const ssize_t count = read(file.get(), block.data(), block.size());
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) break;
    if (count > 0) content.append(block.data(), count);
  }
  throw Refusal("{}: cannot be read: {}. Check the path.", path.string(), std::strerror(errno));
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    std::error_code ignored;  // open() gives the cause
    if (exists) path_ = fs::canonical(path);
    fs::create_directories(path_.parent_path(), ignored);
    temporary_ = path_.parent_path() / fmt::format(".{}.{}.part", path_.filename().string().substr(0, 200), getpid());
    const fs::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
    file_ = Descriptor(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    nameless_ = static_cast<bool>(file_);  // network file systems have no nameless files
    if (!nameless_) file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file_ && exists) fchmod(file_.get(), old.st_mode & 0777);
  }
  if (!file_) throw Refusal("{}: cannot be written: {}. Choose another place.", path.string(), std::strerror(errno));
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= 1 << 20) flush();
}

void AtomicFile::commit(Sync sync) {
  flush();
  if (temporary_.empty()) return;
  if (sync == Sync::wait && fdatasync(file_.get()) != 0) fail();
  if (nameless_) {
    const std::string handle = fmt::format("/proc/self/fd/{}", file_.get());
    unlink(temporary_.c_str());
    if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  }
  if (rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void AtomicFile::flush() {
  if (!write_all(file_.get(), buffer_)) fail();
  buffer_.clear();
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot be written");
}

void write_file(const fs::path& path, std::string_view content, Sync sync) {
  AtomicFile file(path);
  file.write(content);
  file.commit(sync);
}

}  // namespace skewbench::core
