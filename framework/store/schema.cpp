#include "store/schema.hpp"

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "store/json.hpp"

namespace skewbench::store {
namespace {

constexpr std::int64_t application_id = 0x536b6577;  // "Skew"

// The first three tables describe the latest study, and each run replaces them. The others are the cache, and only
// grow. Data sets, methods, repeats and folds count from 0. Blobs are little-endian arrays.
constexpr const char* tables = R"(
CREATE TABLE IF NOT EXISTS study (
  planned_at INTEGER NOT NULL,  -- microseconds since 1970
  shards INTEGER NOT NULL,      -- 0 unless it was split
  outline TEXT NOT NULL         -- JSON: the study, its data sets, methods and provenance
);
CREATE TABLE IF NOT EXISTS splits (
  dataset INTEGER, repeat INTEGER, fold INTEGER,
  train_rows INTEGER NOT NULL,
  row_numbers BLOB NOT NULL,    -- uint32, of the test rows
  labels BLOB NOT NULL,         -- uint8: the class
  checksum INTEGER NOT NULL,
  weights BLOB NOT NULL,        -- float64; empty where all are 1
  groups BLOB NOT NULL,         -- uint32; empty but for a holdout whose rows have groups
  PRIMARY KEY (dataset, repeat, fold)
);
CREATE TABLE IF NOT EXISTS series (
  dataset INTEGER, method INTEGER,
  key TEXT NOT NULL,            -- the hash of the next four
  data TEXT NOT NULL, protocol TEXT NOT NULL, settings TEXT NOT NULL, code TEXT NOT NULL,
  parameters TEXT NOT NULL,     -- JSON
  shards BLOB NOT NULL,         -- uint32: the shard of each split
  PRIMARY KEY (dataset, method)
);
CREATE TABLE IF NOT EXISTS cells (
  key TEXT, repeat INTEGER, fold INTEGER,
  status TEXT NOT NULL, reason TEXT NOT NULL,
  notices TEXT NOT NULL,        -- JSON
  seconds REAL NOT NULL,
  extras TEXT NOT NULL,         -- JSON: under "skips", the errors of samplers that were passed over
  PRIMARY KEY (key, repeat, fold)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS trials (
  key TEXT, repeat INTEGER, fold INTEGER, setting INTEGER,
  params TEXT NOT NULL, threshold REAL NOT NULL,
  facts TEXT NOT NULL,          -- JSON
  rows_asked INTEGER NOT NULL, rows_added INTEGER NOT NULL, rows_removed INTEGER NOT NULL,
  resample_seconds REAL NOT NULL, fit_seconds REAL NOT NULL, score_seconds REAL NOT NULL,
  checksum INTEGER NOT NULL,
  scores BLOB NOT NULL,         -- float64, in the order of the split's test rows; with more than two classes, one each
  offsets BLOB NOT NULL,        -- float64, added to each class's score; empty for two classes, and where all are 0
  PRIMARY KEY (key, repeat, fold, setting)
);
CREATE TABLE IF NOT EXISTS calibrators (
  key TEXT, repeat INTEGER, fold INTEGER, setting INTEGER,
  map TEXT NOT NULL,            -- JSON: from a trial's scores to probabilities
  PRIMARY KEY (key, repeat, fold, setting)
);
CREATE TABLE IF NOT EXISTS simd_levels (
  key TEXT, level TEXT,         -- each level at which some of the key's cells were computed
  PRIMARY KEY (key, level)
) WITHOUT ROWID;
)";

// SQLite checks its own structures as it reads them, but not the bytes of a value.
constexpr const char* altered_cells = R"(
    SELECT 1 FROM trials WHERE key BETWEEN ?1 AND ?2 AND (checksum != checksum(scores, offsets) OR NOT json_valid(facts))
    UNION ALL SELECT 1 FROM calibrators WHERE key BETWEEN ?1 AND ?2 AND NOT json_valid(map)
    UNION ALL SELECT 1 FROM cells WHERE key BETWEEN ?1 AND ?2 AND (
      NOT json_valid(notices) OR NOT json_valid(extras) OR (status = 'ok') != EXISTS (
        SELECT 1 FROM trials WHERE (key, repeat, fold) = (cells.key, cells.repeat, cells.fold))))";

void check_keys(const Database& database, const std::string& first, const std::string& last) {
  const auto refuse = [&](Row) { database.refuse_as_damaged("some stored values have been altered"); };
  database.select(altered_cells, refuse, first, last);
}

// Version 1 has a data set's findings and a cell's skips among their notices, and may lack its last two tables.
void upgrade_from_1(const Database& database) {
  database.execute(R"(
      ALTER TABLE cells ADD COLUMN extras TEXT NOT NULL DEFAULT '{}';
      UPDATE cells SET (notices, extras) = (
        SELECT json_group_array(value) FILTER (WHERE NOT skip),
               json_object('skips', json_group_array(value) FILTER (WHERE skip))
        FROM (SELECT value, instr(value, 'skipped, since it raised') > 0 AS skip FROM json_each(notices)))
      WHERE json_valid(notices) AND notices != '[]')");

  std::string upgraded;
  database.select("SELECT outline FROM study", [&](Row row) {
    auto outline = decode<nlohmann::json>(row.text(0));
    for (nlohmann::json& dataset : outline["datasets"]) {
      const nlohmann::json warnings = dataset.value("warnings", nlohmann::json::array());
      for (const nlohmann::json& notice : dataset.value("notices", nlohmann::json::array())) {
        const bool warns = std::count(warnings.begin(), warnings.end(), notice) > 0;
        dataset["findings"].push_back({{"code", "data"}, {"text", notice}, {"level", warns ? "warning" : "notice"}});
      }
    }
    upgraded = encode(decode<core::Outline>(outline.dump()));
  });
  database.change("UPDATE study SET outline = ?", upgraded);
}

void upgrade_from_2(const Database& database) {
  database.execute(R"(
      ALTER TABLE splits ADD COLUMN weights BLOB NOT NULL DEFAULT x'';
      ALTER TABLE splits ADD COLUMN groups BLOB NOT NULL DEFAULT x'';
      ALTER TABLE trials ADD COLUMN offsets BLOB NOT NULL DEFAULT x'')");
}

}  // namespace

std::int64_t read_version(const Database& database) {
  // One statement, so that a shard that is just making its tables is seen before or after, and not in between.
  std::array<std::int64_t, 3> header{};
  database.select("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version",
                  [&](Row row) { header = row.statement.getColumns<decltype(header), 3>(); });
  const auto [application, found, objects] = header;
  if (application == 0 && found == 0 && objects == 0) return 0;
  if (application != application_id)
    throw core::Refusal("{}: this is not a Skewbench store, and is left untouched. Use another folder.",
                        database.path.string());
  if (found > newest_version)
    throw core::Refusal(
        "{}: this store is newer (version {}; this program reads up to {}), and is left untouched. Upgrade Skewbench, "
        "or use another folder.",
        database.path.string(), found, newest_version);
  return found;
}

void upgrade(const Database& database) {
  const std::int64_t version = read_version(database);
  if (version == newest_version) return;
  if (version == 1) upgrade_from_1(database);
  if (version >= 1) upgrade_from_2(database);
  database.execute(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", application_id, newest_version, tables));
}

void check_whole(const Database& database) {
  database.select("PRAGMA quick_check(1)", [&](Row row) {
    if (row.text(0) != "ok") database.refuse_as_damaged(core::split(row.text(0), '\n').back());
  });
  database.select(R"(
      SELECT 1 FROM splits WHERE checksum != checksum(row_numbers, labels, weights, groups)
      UNION ALL SELECT 1 FROM series WHERE NOT json_valid(parameters))",
                  [&](Row) { database.refuse_as_damaged("some stored values have been altered"); });
  check_keys(database, "", "~");  // keys are hexadecimal
}

void check_cells(const Database& database, const std::string& key) { check_keys(database, key, key); }

}  // namespace skewbench::store
