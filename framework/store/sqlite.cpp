#include "store/sqlite.hpp"

#include <sqlite3.h>

#include <cstring>

#include "core/error.hpp"

namespace skewbench::store {
namespace {

constexpr int patience_for_a_lock_ms = 120'000;

void checksum(sqlite3_context* context, int count, sqlite3_value** arguments) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (sqlite3_value* blob : std::span(arguments, count)) {
    const auto* bytes = static_cast<const unsigned char*>(sqlite3_value_blob(blob));
    for (const unsigned char byte : std::span(bytes, sqlite3_value_bytes(blob))) hash = (hash ^ byte) * 0x100000001b3;
  }
  sqlite3_result_int64(context, static_cast<std::int64_t>(hash));
}

// SQLite takes a null pointer for NULL, and an empty view may have one.
const char* never_null(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Statement::Statement(const Database& database, std::string_view sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.check(sqlite3_prepare_v2(database.handle(), sql.data(), static_cast<int>(sql.size()), &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::next() {
  const int status = sqlite3_step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->check(status);
  return status == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string_view Statement::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::reset() { sqlite3_reset(handle_.get()); }

void Statement::bind_integer(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind(int index, double value) { database_->check(sqlite3_bind_double(handle_.get(), index, value)); }

void Statement::bind(int index, std::string_view value) {
  database_->check(
      sqlite3_bind_text64(handle_.get(), index, never_null(value), value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, Blob value) {
  database_->check(
      sqlite3_bind_blob64(handle_.get(), index, never_null(value.bytes), value.bytes.size(), SQLITE_TRANSIENT));
}

Database::Database(std::filesystem::path path, bool create)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  // Even a reader opens for writing where it may, since only so can it undo a transaction that a kill cut short.
  // The path is absolute so that SQLite never takes it for a file: URI.
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &handle,
                                     SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(handle);
  if (status != SQLITE_OK)
    throw core::Refusal("{}: cannot be opened: {}. Check the path and its permissions.", path_.string(),
                        std::strerror(sqlite3_system_errno(handle)));
  sqlite3_busy_timeout(handle, patience_for_a_lock_ms);
  check(sqlite3_create_function(handle, "checksum", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, checksum, nullptr,
                                nullptr));
}

void Database::execute(const char* sql) const { check(sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr)); }

std::int64_t Database::integer(std::string_view sql) const {
  Statement statement(*this, sql);
  return statement.next() ? statement.integer(0) : 0;
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  const std::string cause = sqlite3_errmsg(handle());
  // Our SQL is fixed, so an error in it means that the tables are not those that we wrote.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) refuse_as_damaged(cause);
  const bool full = status == SQLITE_FULL || status == SQLITE_IOERR;
  throw std::runtime_error(fmt::format("{}: {}. Stored cells are safe: {}run the same command again to go on.",
                                       path_.string(), cause, full ? "check that the disk has space, and " : ""));
}

void Database::refuse_as_damaged(std::string_view cause) const {
  throw core::Refusal("{}: this store is damaged ({}), and is left untouched. Move it away, or use another folder.",
                      path_.string(), cause);
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }

}  // namespace skewbench::store
