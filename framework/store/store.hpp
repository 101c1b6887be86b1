// One SQLite file: the latest study, and every cell that has been computed for any study.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "store/database.hpp"
#include "store/layout.hpp"
#include "store/results.hpp"

namespace skewbench::store {

class Store : public Results {
 public:
  using Position = std::pair<std::uint32_t, std::uint32_t>;  // repeat, fold

  // Refuses a file that is newer or no store, and leaves it untouched. Opening costs the same at any size: damage is
  // refused where it is read, and a key's cells are checked before they are first relied on. A store of an older
  // version is read through an upgraded copy, and is itself upgraded only when it is written to.
  Store(const std::filesystem::path& file, bool create);

  // False until a layout has been stored. The rest of the reading side needs one.
  bool has_study() const { return outline_.has_value(); }

  // Its provenance has "SIMD levels" if the study's cells were computed at more than one.
  const core::Outline& outline() const override;
  std::vector<core::Split> splits(std::size_t dataset) const override;
  std::vector<core::Cell> cells(std::size_t dataset, std::size_t method) const override;

  Layout layout() const;
  std::uint32_t shards() const { return shards_; }  // how many the stored study is split into, if it is

  // Of the stored study, by the names of data set and method.
  std::map<std::pair<std::string, std::string>, Ingredients> ingredients() const;

  // The cells that the cache holds for this key.
  std::map<Position, core::Status> statuses(const std::string& key) const;

  // Each file that a method read for this key's cells, with each hash that it had.
  std::vector<core::FileRead> reads(const std::string& key) const;

  // The shards, as "2/3", that have cells of the stored study still to compute.
  std::vector<std::string> missing_shards() const;

  // Writes gather in one transaction, which a kill or a full disk undoes, until commit(). A run does not wait for a
  // program that is reading results.db: what it commits meanwhile goes to a spare store, which is folded in as a
  // shard's is. set_layout() needs the folder's whole lock for that.
  void set_layout(const Layout& layout);
  void put(const std::string& key, Position position, const core::Cell& cell);
  void forget(const std::string& key);
  void commit();

  // Checks another store whole, and takes in its cells of these keys. Commits.
  void take_cells(const Store& other, const std::set<std::string>& keys) { take(other, keys, false); }

  // Takes in all its cells, and its study if that was planned later.
  void absorb(const Store& other) { take(other, std::nullopt, other.planned_at_ > planned_at_); }

 private:
  void begin();
  void write(std::function<void(Store&)> change);
  void write_layout(const Layout& layout);
  void write_cell(const std::string& key, Position position, const core::Cell& cell, const std::string& level);
  void check(const std::string& key) const;
  void read_study();
  void take(const Store& other, const std::optional<std::set<std::string>>& keys, bool with_study);
  std::vector<Position> positions(std::size_t dataset) const;

  Database database_;
  std::int64_t file_version_;  // 0 while it is empty
  mutable std::optional<core::Outline> outline_;
  mutable bool levels_noted_ = false;
  mutable std::set<std::string> checked_;
  std::int64_t planned_at_ = 0;
  std::uint32_t shards_ = 0;

  bool may_spare_ = false;
  std::vector<std::function<void(Store&)>> unsaved_;  // the changes that neither file has committed
  std::unique_ptr<Store> spare_;
};

}  // namespace skewbench::store
