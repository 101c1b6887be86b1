// Just enough of SQLite, with its handles owned and its errors thrown.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace skewbench::store {

struct Blob {
  std::string_view bytes;

  template <class T>
  explicit Blob(const std::vector<T>& items)
      : bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)) {}
};

class Database;

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  // Starts afresh, with these values for the question marks.
  template <class... T>
  Statement& with(const T&... values) {
    reset();
    int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  // Moves to the next row; false after the last.
  bool next();

  // Columns count from 0.
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const { return std::string(bytes(column)); }

  template <class T>
  std::vector<T> blob(int column) const {
    const std::string_view source = bytes(column);
    std::vector<T> items(source.size() / sizeof(T));
    source.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
    return items;
  }

 private:
  void reset();
  void bind(int index, std::integral auto value) { bind_integer(index, static_cast<std::int64_t>(value)); }
  void bind_integer(int index, std::int64_t value);
  void bind(int index, double value);
  void bind(int index, std::string_view value);
  void bind(int index, Blob value);
  std::string_view bytes(int column) const;

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

// SQL on this connection may call checksum(blob, ...), a 64-bit FNV-1a hash.
class Database {
 public:
  Database(std::filesystem::path path, bool create);

  void execute(const char* sql) const;

  // The first column of the first row.
  std::int64_t integer(std::string_view sql) const;

  // A damaged file is refused; any other failure, such as a full disk, is a std::runtime_error.
  void check(int status) const;
  [[noreturn]] void refuse_as_damaged(std::string_view cause) const;

  bool in_transaction() const;
  sqlite3* handle() const { return handle_.get(); }
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace skewbench::store
