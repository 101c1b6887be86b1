#include "store/folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#include "core/error.hpp"

namespace skewbench::store {
namespace {

namespace fs = std::filesystem;

// A hold is a lock on bytes of one empty file, which works on NFS too: byte 0 for a report, one byte for each shard,
// and all of them for a run.
std::int64_t lock_byte(Shard shard) { return std::int64_t{shard.count} * most_shards + shard.number; }

}  // namespace

fs::path store_file(const fs::path& folder) { return folder / "results.db"; }

fs::path store_file(const fs::path& folder, Shard shard) {
  return folder / fmt::format("shard-{}-of-{}.db", shard.number, shard.count);
}

std::vector<Shard> stored_shards(const fs::path& folder) {
  std::vector<Shard> shards;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    Shard shard;
    if (std::sscanf(entry.path().filename().c_str(), "shard-%5u-of-%5u", &shard.number, &shard.count) == 2 &&
        entry.path() == store_file(folder, shard))
      shards.push_back(shard);
  }
  std::ranges::sort(shards, {}, lock_byte);
  return shards;
}

bool has_results(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(store_file(folder), absent) || !stored_shards(folder).empty();
}

FolderLock FolderLock::for_run(const fs::path& folder) { return {folder, 0, 0, "another run, shard or report"}; }

FolderLock FolderLock::for_shard(const fs::path& folder, Shard shard) {
  return {folder, lock_byte(shard), 1, "another run, or another copy of this shard,"};
}

FolderLock FolderLock::for_report(const fs::path& folder) { return {folder, 0, 1, "another run or report"}; }

FolderLock::FolderLock(fs::path folder, std::int64_t first, std::int64_t length, std::string_view user)
    : folder_(std::move(folder)), whole_(length == 0) {
  std::error_code ignored;  // open() gives the cause
  fs::create_directories(folder_, ignored);
  file_ = core::Descriptor(open((folder_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_)
    throw core::Refusal("{}: cannot write results here: {}. Choose another folder with -o.", folder_.string(),
                        std::strerror(errno));
  // A process that was killed a moment ago may not have let go yet.
  for (int attempts = 20; !set(F_WRLCK, first, length); --attempts) {
    if (attempts == 0)
      throw core::Refusal(
          "{}: this folder is in use: {} is already working in it. Wait for that, or use another folder.",
          folder_.string(), user);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

bool FolderLock::set(short type, std::int64_t first, std::int64_t length) const {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = first;
  range.l_len = length;
  if (fcntl(file_.get(), F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw core::Refusal("{}: files cannot be locked here: {}. Use a folder on a file system with locks.",
                      folder_.string(), std::strerror(errno));
}

void FolderLock::fold_shards_into(Store& store) const {
  for (const Shard shard : stored_shards(folder_)) {
    const bool idle = set(F_WRLCK, lock_byte(shard), 1);
    store.absorb(Store(store_file(folder_, shard), false));
    if (idle) fs::remove(store_file(folder_, shard));
    if (idle && !whole_) set(F_UNLCK, lock_byte(shard), 1);
  }
}

}  // namespace skewbench::store
