// A connection to a store's file, whose errors are in words for users.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace skewbench::store {

// Its columns count from 0.
struct Row {
  SQLite::Statement& statement;

  std::uint64_t count(int column) const { return statement.getColumn(column).getInt64(); }
  double real(int column) const { return statement.getColumn(column).getDouble(); }
  std::string text(int column) const { return statement.getColumn(column).getString(); }

  template <class T>
  std::vector<T> blob(int column) const {
    const SQLite::Column value = statement.getColumn(column);
    std::vector<T> items(value.getBytes() / sizeof(T));
    std::copy_n(static_cast<const char*>(value.getBlob()), items.size() * sizeof(T),
                reinterpret_cast<char*>(items.data()));
    return items;
  }
};

// An empty file in the folder for temporary files, which only its owner can read. It is removed with this.
class ScratchFile {
 public:
  ScratchFile();
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// SQL on this connection may call checksum(blob, ...), a 64-bit FNV-1a hash. A damaged file is refused, as is one with
// a row for which `visit` throws std::invalid_argument. Any other failure, such as a full disk, is a
// std::runtime_error. While another program holds the file, a statement says so on standard error and waits.
class Database {
 public:
  Database(std::filesystem::path file, bool create);

  // In between, statements go to a temporary copy and leave the file as it is.
  void switch_to_copy();
  void switch_to_file();
  std::string file_in_use() const { return copy_ ? copy_->path() : std::filesystem::absolute(path).string(); }

  void execute(const std::string& statements) const;

  // Starts to write. From then on an impatient connection waits only a moment for readers, and only the first time.
  void begin(bool patient) const;

  // False if an impatient connection is kept from it. The transaction then stays open, and can be read and added to.
  bool commit() const;

  // One statement, with these values for its question marks. It is prepared only once, so `visit` must not run it.
  void select(const char* sql, const std::function<void(Row)>& visit, const auto&... values) const {
    guarded([&] {
      SQLite::Statement& statement = prepared_.try_emplace(sql, *connection_, sql).first->second;
      statement.tryReset();
      [[maybe_unused]] int index = 0;
      (bind(statement, ++index, values), ...);
      while (statement.executeStep()) visit({statement});
    });
  }
  void change(const char* sql, const auto&... values) const { select(sql, {}, values...); }

  [[noreturn]] void refuse_as_damaged(std::string_view cause) const;
  bool in_transaction() const;

  const std::filesystem::path path;

 private:
  void connect(int flags);
  static int on_busy(void* self, int count);
  void guarded(const std::function<void()>& work) const;

  template <class T>
  static void bind(SQLite::Statement& statement, int index, const T& value) {
    if constexpr (std::is_integral_v<T>)
      statement.bind(index, static_cast<std::int64_t>(value));
    else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::string>)
      statement.bind(index, value);
    else  // SQLite takes a null pointer for NULL, and an empty vector may have one
      statement.bind(index, value.empty() ? static_cast<const void*>("") : value.data(), std::span(value).size_bytes());
  }

  mutable bool patient_ = true;
  mutable bool held_ = false;  // by another program, when last tried
  std::optional<ScratchFile> copy_;
  mutable std::optional<SQLite::Database> connection_;
  mutable std::map<const char*, SQLite::Statement> prepared_;
};

}  // namespace skewbench::store
