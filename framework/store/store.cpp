#include "store/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "store/folder.hpp"
#include "store/json.hpp"
#include "store/schema.hpp"

namespace skewbench::store {
namespace {

core::Status parse_status(const std::string& text) {
  for (const core::Status status : {core::Status::ok, core::Status::error, core::Status::crash, core::Status::timeout})
    if (name(status) == text) return status;
  throw std::invalid_argument("a cell has an unknown status");
}

Store::Position position(Row row) { return {row.count(0), row.count(1)}; }

// As the plugins give it among their remarks; empty if none does.
std::string simd_level_of(const core::Outline& outline) {
  for (const core::Named& item : outline.provenance)
    for (const std::string& remark : core::split(item.name == "plugins report" ? item.value : "", ';'))
      if (core::trim(remark).starts_with("SIMD ")) return std::string(core::trim(remark).substr(5));
  return "";
}

}  // namespace

Store::Store(const std::filesystem::path& file, bool create)
    : database_(file, create), file_version_(read_version(database_)) {
  if (file_version_ == 0) return;
  if (file_version_ < newest_version) {
    database_.switch_to_copy();
    database_.begin(true);
    upgrade(database_);
    database_.commit();
  }
  read_study();
}

void Store::read_study() {
  database_.select("SELECT planned_at, shards, outline FROM study", [&](Row row) {
    planned_at_ = row.count(0);
    shards_ = row.count(1);
    outline_ = decode<core::Outline>(row.text(2));
  });
  levels_noted_ = false;
}

void Store::check(const std::string& key) const {
  if (file_version_ > 0 && !checked_.contains(key)) check_cells(database_, key);
  checked_.insert(key);
}

const core::Outline& Store::outline() const {
  std::vector<core::Named>& provenance = outline_.value().provenance;
  if (std::exchange(levels_noted_, true)) return *outline_;
  std::vector<std::string> levels;
  database_.select("SELECT DISTINCT level FROM simd_levels WHERE key IN (SELECT key FROM series) ORDER BY 1",
                   [&](Row row) { levels.push_back(row.text(0)); });
  std::erase_if(provenance, [](const core::Named& item) { return item.name == "SIMD levels"; });
  if (levels.size() > 1) provenance.push_back({"SIMD levels", core::join(levels, " and ")});
  return *outline_;
}

std::vector<core::Split> Store::splits(std::size_t dataset) const {
  std::vector<core::Split> all;
  const auto add = [&](Row row) {
    if (row.count(5) == 0) database_.refuse_as_damaged("some stored values have been altered");
    all.push_back({position(row).first, position(row).second, row.count(2), row.blob<std::uint32_t>(3),
                   row.blob<std::uint8_t>(4), row.blob<double>(6), row.blob<std::uint32_t>(7)});
  };
  database_.select(R"(
      SELECT repeat, fold, train_rows, row_numbers, labels, checksum = checksum(row_numbers, labels, weights, groups),
             weights, groups
      FROM splits WHERE dataset = ? ORDER BY 1, 2)",
                   add, dataset);
  return all;
}

std::vector<Store::Position> Store::positions(std::size_t dataset) const {
  std::vector<Position> all;
  const auto add = [&](Row row) { all.push_back(position(row)); };
  database_.select("SELECT repeat, fold FROM splits WHERE dataset = ? ORDER BY 1, 2", add, dataset);
  return all;
}

std::vector<core::Cell> Store::cells(std::size_t dataset, std::size_t method) const {
  const std::vector<Position> places = positions(dataset);
  std::vector<core::Cell> all(places.size());
  for (core::Cell& cell : all) cell.reason = "none of the merged studies ran it";  // unless it has a series
  std::string key;
  std::vector<core::WrittenList> parameters;
  const auto read_series = [&](Row row) {
    key = row.text(0);
    parameters = decode<std::vector<core::WrittenList>>(row.text(1));
    const auto shards = row.blob<std::uint32_t>(2);
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i].reason = i < shards.size() ? fmt::format("shard {}/{} has not computed it", shards[i], shards_)
                                        : "the run stopped before it";
  };
  database_.select("SELECT key, parameters, shards FROM series WHERE dataset = ? AND method = ?", read_series, dataset,
                   method);
  check(key);

  core::Cell unused;  // the cache may hold further repeats, from another study
  const auto cell_at = [&](Row row) -> core::Cell& {
    const auto found = std::ranges::lower_bound(places, position(row));
    return found != places.end() && *found == position(row) ? all[found - places.begin()] : unused = {};
  };
  const auto read_cell = [&](Row row) {
    core::Cell& cell = cell_at(row) = decode<core::Cell>(row.text(6));
    cell.status = parse_status(row.text(2));
    cell.reason = row.text(3);
    cell.notices = decode<std::vector<std::string>>(row.text(4));
    cell.seconds = row.real(5);
  };
  database_.select("SELECT repeat, fold, status, reason, notices, seconds, extras FROM cells WHERE key = ?", read_cell,
                   key);
  const auto read_trial = [&](Row row) {
    const core::FitCost cost{row.count(6), row.count(7), row.count(8), row.real(9), row.real(10), row.real(11)};
    cell_at(row).trials.push_back({static_cast<std::uint32_t>(row.count(2)), choices(parameters, row.count(2)),
                                   row.real(3), row.blob<double>(4), decode<std::vector<core::Fact>>(row.text(5)), cost,
                                   decode<std::optional<core::Calibrator>>(row.text(12)), row.blob<double>(13)});
  };
  database_.select(R"(
      SELECT repeat, fold, setting, threshold, scores, facts, rows_asked, rows_added, rows_removed,
             resample_seconds, fit_seconds, score_seconds, coalesce(map, 'null'), offsets
      FROM trials LEFT JOIN calibrators USING (key, repeat, fold, setting) WHERE key = ? ORDER BY 1, 2, 3)",
                   read_trial, key);
  return all;
}

Layout Store::layout() const {
  Layout all{outline_.value(), {}, {}, shards_};
  for (std::size_t dataset = 0; dataset < all.outline.datasets.size(); ++dataset) all.splits.push_back(splits(dataset));
  const auto add = [&](Row row) {
    all.series.push_back({static_cast<std::uint32_t>(row.count(0)),
                          static_cast<std::uint32_t>(row.count(1)),
                          {row.text(2), row.text(3), row.text(4), row.text(5)},
                          decode<std::vector<core::WrittenList>>(row.text(6)),
                          row.blob<std::uint32_t>(7)});
  };
  database_.select(
      "SELECT dataset, method, data, protocol, settings, code, parameters, shards FROM series ORDER BY 1, 2", add);
  return all;
}

std::map<std::pair<std::string, std::string>, Ingredients> Store::ingredients() const {
  std::map<std::pair<std::string, std::string>, Ingredients> all;
  if (!has_study()) return all;
  // Another process may have replaced the study since it was read. An open statement keeps it from doing so now.
  database_.select("SELECT outline FROM study", [&](Row study) {
    const auto now = decode<core::Outline>(study.text(0));
    database_.select("SELECT dataset, method, data, protocol, settings, code FROM series", [&](Row row) {
      all[{now.datasets.at(row.count(0)).name, now.methods.at(row.count(1)).name}] = {row.text(2), row.text(3),
                                                                                      row.text(4), row.text(5)};
    });
  });
  return all;
}

std::map<Store::Position, core::Status> Store::statuses(const std::string& key) const {
  check(key);
  std::map<Position, core::Status> all;
  const auto add = [&](Row row) { all[position(row)] = parse_status(row.text(2)); };
  if (file_version_ > 0) database_.select("SELECT repeat, fold, status FROM cells WHERE key = ?", add, key);
  return all;
}

std::vector<core::FileRead> Store::reads(const std::string& key) const {
  std::vector<core::FileRead> all;
  const auto add = [&](Row row) { all.push_back(decode<core::FileRead>(row.text(0))); };
  if (file_version_ > 0)
    database_.select(
        "SELECT DISTINCT file.value FROM cells, json_each(extras, '$.reads') AS file "
        "WHERE cells.key = ?",
        add, key);
  return all;
}

std::vector<std::string> Store::missing_shards() const {
  std::set<std::uint32_t> missing;
  database_.select("SELECT dataset, key, shards FROM series WHERE length(shards) > 0", [&](Row row) {
    const std::vector<Position> places = positions(row.count(0));
    const std::map<Position, core::Status> stored = statuses(row.text(1));
    const auto shards = row.blob<std::uint32_t>(2);
    for (std::size_t i = 0; i < places.size(); ++i)
      if (!stored.contains(places[i])) missing.insert(shards.at(i));
  });
  std::vector<std::string> names(missing.size());
  std::ranges::transform(missing, names.begin(), [&](std::uint32_t one) { return fmt::format("{}/{}", one, shards_); });
  return names;
}

void Store::begin() {
  if (database_.in_transaction()) return;
  database_.switch_to_file();
  database_.begin(!may_spare_);
  upgrade(database_);
  file_version_ = newest_version;
}

void Store::write(std::function<void(Store&)> change) {
  begin();
  change(*this);
  levels_noted_ = false;
  if (may_spare_) unsaved_.push_back(std::move(change));
}

void Store::commit() {
  if (!database_.in_transaction()) return;
  const std::filesystem::path spare_file = store_file(database_.path.parent_path(), Shard());
  if (!database_.commit()) {
    if (!spare_) spare_ = std::make_unique<Store>(spare_file, true);
    for (const auto& change : unsaved_) spare_->write(change);
    spare_->write([](Store& spare) { spare.database_.change("UPDATE study SET shards = 1"); });  // as its name says
    spare_->commit();
  } else if (spare_) {
    spare_.reset();
    std::filesystem::remove(spare_file);
  }
  unsaved_.clear();
}

void Store::set_layout(const Layout& layout) {
  may_spare_ = database_.path == store_file(database_.path.parent_path());
  write([layout](Store& store) { store.write_layout(layout); });
}

void Store::put(const std::string& key, Position position, const core::Cell& cell) {
  write([key, position, cell, level = simd_level_of(*outline_)](Store& store) {
    store.write_cell(key, position, cell, level);
  });
}

void Store::forget(const std::string& key) {
  write([key](Store& store) {
    // Literals, since a prepared statement is known by the address of its text.
    for (const char* sql : {"DELETE FROM cells WHERE key = ?", "DELETE FROM trials WHERE key = ?",
                            "DELETE FROM calibrators WHERE key = ?", "DELETE FROM simd_levels WHERE key = ?"})
      store.database_.change(sql, key);
  });
}

void Store::write_layout(const Layout& layout) {
  database_.execute("DELETE FROM study; DELETE FROM splits; DELETE FROM series");
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  planned_at_ = std::max<std::int64_t>(now, planned_at_ + 1);
  shards_ = layout.shards;
  outline_ = layout.outline;
  database_.change("INSERT INTO study VALUES (?, ?, ?)", planned_at_, shards_, encode(layout.outline));
  for (std::size_t dataset = 0; dataset < layout.splits.size(); ++dataset)
    for (const core::Split& split : layout.splits[dataset])
      database_.change("INSERT INTO splits VALUES (?1, ?2, ?3, ?4, ?5, ?6, checksum(?5, ?6, ?7, ?8), ?7, ?8)", dataset,
                       split.repeat, split.fold, split.train_rows, split.row_numbers, split.labels, split.weights,
                       split.groups);
  for (const auto& [dataset, method, from, parameters, shards] : layout.series)
    database_.change("INSERT INTO series VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", dataset, method, from.key(), from.data,
                     from.protocol, from.settings, from.code, encode(parameters), shards);
}

void Store::write_cell(const std::string& key, Position position, const core::Cell& cell, const std::string& level) {
  if (!level.empty() && cell.status == core::Status::ok)
    database_.change("INSERT OR IGNORE INTO simd_levels VALUES (?, ?)", key, level);
  const auto [repeat, fold] = position;
  database_.change("REPLACE INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?)", key, repeat, fold,
                   std::string(name(cell.status)), cell.reason, encode(cell.notices), cell.seconds, encode(cell));
  for (const auto& [setting, chosen, threshold, scores, facts, cost, calibrator, offsets] : cell.trials) {
    database_.change("REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, checksum(?14, ?15), ?14, ?15)",
                     key, repeat, fold, setting, describe(chosen), threshold, encode(facts), cost.rows_asked,
                     cost.rows_added, cost.rows_removed, cost.resample_seconds, cost.fit_seconds, cost.score_seconds,
                     scores, offsets);
    if (calibrator)
      database_.change("REPLACE INTO calibrators VALUES (?, ?, ?, ?, ?)", key, repeat, fold, setting,
                       encode(*calibrator));
  }
}

void Store::take(const Store& other, const std::optional<std::set<std::string>>& keys, bool with_study) {
  if (other.file_version_ == 0) return;
  check_whole(other.database_);
  if (file_version_ > 0) database_.select("SELECT key FROM series", [&](Row row) { check(row.text(0)); });
  if (file_version_ < newest_version) begin();
  commit();
  database_.change("ATTACH ? AS other", other.database_.file_in_use());
  database_.execute("BEGIN; CREATE TEMP TABLE wanted (key TEXT PRIMARY KEY)");
  if (!keys) database_.execute("INSERT INTO wanted SELECT DISTINCT key FROM other.cells");
  for (const std::string& key : keys.value_or(std::set<std::string>()))
    database_.change("INSERT INTO wanted VALUES (?)", key);
  database_.execute(R"(
      INSERT INTO main.trials SELECT * FROM other.trials AS new WHERE key IN wanted AND NOT EXISTS (
        SELECT 1 FROM main.cells WHERE (key, repeat, fold, status) = (new.key, new.repeat, new.fold, 'ok'));
      REPLACE INTO main.cells SELECT * FROM other.cells AS new WHERE key IN wanted AND NOT EXISTS (
        SELECT 1 FROM main.cells WHERE (key, repeat, fold, status) = (new.key, new.repeat, new.fold, 'ok'));
      INSERT OR IGNORE INTO main.calibrators SELECT * FROM other.calibrators WHERE key IN wanted;
      INSERT OR IGNORE INTO main.simd_levels SELECT * FROM other.simd_levels WHERE key IN wanted;
      DROP TABLE wanted)");
  if (with_study)
    for (const char* table : {"study", "splits", "series"})
      database_.execute(fmt::format("DELETE FROM main.{0}; INSERT INTO main.{0} SELECT * FROM other.{0}", table));
  database_.execute("COMMIT; DETACH other");
  read_study();
}

}  // namespace skewbench::store
