#include "store/folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#include "core/error.hpp"
#include "store/shards.hpp"

namespace skewbench::store {
namespace {

namespace fs = std::filesystem;

// A hold is a lock on bytes of one empty file, which works on NFS too: byte 0 for a report, one byte for each shard,
// and all of them for a run. While a report folds an idle shard in, it has a read lock on that shard's byte.
std::int64_t lock_byte(Shard shard) { return std::int64_t{shard.count} * most_shards + shard.number; }

struct flock lock_range(short type, std::int64_t first, std::int64_t length) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = first;
  range.l_len = length;
  return range;
}

bool is_being_folded(const core::Descriptor& file, std::int64_t byte) {
  struct flock range = lock_range(F_WRLCK, byte, 1);
  return fcntl(file.get(), F_OFD_GETLK, &range) == 0 && range.l_type == F_RDLCK;
}

fs::path journal_of(const fs::path& store) { return store.string() + "-journal"; }

std::optional<Shard> shard_of(const std::string& name) {
  Shard shard;
  std::sscanf(name.c_str(), "shard-%5u-of-%5u", &shard.number, &shard.count);
  return name == store_file({}, shard) ? std::optional(shard) : std::nullopt;
}

}  // namespace

fs::path store_file(const fs::path& folder) { return folder / "results.db"; }

fs::path store_file(const fs::path& folder, Shard shard) {
  return folder / fmt::format("shard-{}-of-{}.db", shard.number, shard.count);
}

std::vector<Shard> stored_shards(const fs::path& folder) {
  std::vector<Shard> shards;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
    if (const std::optional<Shard> shard = shard_of(entry.path().filename())) shards.push_back(*shard);
  std::ranges::sort(shards, {}, lock_byte);
  return shards;
}

bool is_store_file(const fs::path& relative) {
  const fs::path store = fs::path(relative).replace_extension(".db");
  const bool known = store == store_file({}) || shard_of(store).has_value();
  return relative == ".lock" || (known && (relative == store || relative == journal_of(store)));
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
    if (!whole_ && is_being_folded(file_, first)) attempts = 20;
    if (attempts == 0)
      throw core::Refusal(
          "{}: this folder is in use: {} is already working in it. Wait for that, or use another folder.",
          folder_.string(), user);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

bool FolderLock::set(short type, std::int64_t first, std::int64_t length) const {
  struct flock range = lock_range(type, first, length);
  if (fcntl(file_.get(), F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw core::Refusal("{}: files cannot be locked here: {}. Use a folder on a file system with locks.",
                      folder_.string(), std::strerror(errno));
}

void FolderLock::fold_shards_into(Store& store) const {
  refuse_foreign_shards(folder_);
  for (const Shard shard : stored_shards(folder_)) {
    const fs::path file = store_file(folder_, shard);
    const bool idle = whole_ || set(F_RDLCK, lock_byte(shard), 1);
    store.absorb(Store(file, false));
    if (!idle) continue;
    fs::remove(journal_of(file));  // a kill can leave one that has nothing to undo
    fs::remove(file);
    if (!whole_) set(F_UNLCK, lock_byte(shard), 1);
  }
}

}  // namespace skewbench::store
