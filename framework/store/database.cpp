#include "store/database.hpp"

#include <sqlite3.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace skewbench::store {
namespace {

constexpr int lock_poll_ms = 20;
constexpr int silent_wait_ms = 1000;  // our own processes hold a store for less
constexpr int longest_wait_ms = 120'000;

void checksum(sqlite3_context* context, int count, sqlite3_value** arguments) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (sqlite3_value* blob : std::span(arguments, count)) {
    const auto* bytes = static_cast<const unsigned char*>(sqlite3_value_blob(blob));
    for (const unsigned char byte : std::span(bytes, sqlite3_value_bytes(blob))) hash = (hash ^ byte) * 0x100000001b3;
  }
  sqlite3_result_int64(context, static_cast<std::int64_t>(hash));
}

}  // namespace

ScratchFile::ScratchFile() : path_(std::filesystem::temp_directory_path() / "skewbench-XXXXXX") {
  if (!core::Descriptor(mkstemp(path_.data()))) throw std::system_error(errno, std::generic_category(), path_);
}

ScratchFile::~ScratchFile() { unlink(path_.c_str()); }

Database::Database(std::filesystem::path file, bool create) : path(std::move(file)) {
  connect(create ? SQLITE_OPEN_CREATE : 0);
}

void Database::switch_to_copy() {
  change("VACUUM INTO ?", copy_.emplace().path());
  connect(0);
}

void Database::switch_to_file() {
  if (!copy_) return;
  copy_.reset();
  connect(0);
}

// Even a reader opens for writing where it may, since only so can it undo a transaction that a kill cut short. The path
// is absolute so that SQLite never takes it for a file: URI.
void Database::connect(int flags) {
  prepared_.clear();
  try {
    connection_.emplace(file_in_use(), SQLITE_OPEN_READWRITE | flags);
  } catch (const SQLite::Exception&) {
    throw core::Refusal("{}: cannot be opened: {}. Check the path and its permissions.", path.string(),
                        std::strerror(errno));
  }
  connection_->createFunction("checksum", -1, true, nullptr, checksum);
  sqlite3_busy_handler(connection_->getHandle(), on_busy, this);
}

int Database::on_busy(void* self, int count) {
  const auto& database = *static_cast<const Database*>(self);
  const int waited = count * lock_poll_ms;
  if (waited >= silent_wait_ms && !std::exchange(database.held_, true))
    core::write_all(STDERR_FILENO,
                    core::printable(fmt::format(
                        "{}: another program holds this file, such as an open cursor in Python. Close that; {}.\n",
                        database.path.string(),
                        database.patient_ ? "waiting for up to two minutes"
                                          : "until then finished cells are kept in a spare file, and none is lost")));
  if (database.patient_ ? waited >= longest_wait_ms : database.held_) return 0;
  sqlite3_sleep(lock_poll_ms);
  return 1;
}

void Database::begin(bool patient) const {
  execute("BEGIN IMMEDIATE");
  patient_ = patient;
  held_ = false;
}

bool Database::commit() const {
  guarded([&] {
    const int status = connection_->tryExec("COMMIT");
    if (status != SQLITE_BUSY || patient_) connection_->check(status);
  });
  if (in_transaction()) return false;
  patient_ = true;
  held_ = false;
  return true;
}

void Database::execute(const std::string& statements) const {
  guarded([&] { connection_->exec(statements); });
}

void Database::guarded(const std::function<void()>& work) const try {
  work();
} catch (const std::invalid_argument& error) {
  refuse_as_damaged(error.what());
} catch (const SQLite::Exception& error) {
  const int status = error.getErrorCode();
  // Our SQL is fixed, so an error in it means that the tables are not those that we wrote.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) refuse_as_damaged(error.what());
  if (status == SQLITE_BUSY)
    throw std::runtime_error(fmt::format(
        "{}: another program still holds this file. Stored cells are safe: close it, and run the same command again.",
        path.string()));
  const bool full = status == SQLITE_FULL || status == SQLITE_IOERR;
  throw std::runtime_error(fmt::format("{}: {}. Stored cells are safe: {}run the same command again to go on.",
                                       path.string(), error.what(), full ? "check that the disk has space, and " : ""));
}

void Database::refuse_as_damaged(std::string_view cause) const {
  throw core::Refusal("{}: this store is damaged ({}), and is left untouched. Move it away, or use another folder.",
                      path.string(), cause);
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_->getHandle()) == 0; }

}  // namespace skewbench::store
