// A study with its data read and split: every cell, ready to compute.
#pragma once

#include <functional>

#include "store/layout.hpp"
#include "study/splits.hpp"
#include "study/study.hpp"

namespace skewbench::study {

using Tell = std::function<void(const std::string&)>;

struct CellId {
  std::uint32_t series = 0;  // in the layout
  std::uint32_t split = 0;   // among its data set's

  void fields(auto& visit) { visit(series, split); }
};

struct Plan {
  enum class Purpose {
    compare,
    deploy  // one split that trains on every row, and a model to keep
  };

  Study study;
  Purpose purpose;
  host::Code code;
  std::vector<core::Dataset> datasets;                   // one for each table; empty where it is absent
  std::vector<std::vector<std::uint32_t>> inner_splits;  // their count, for each data set and split
  store::Layout layout;
  std::vector<data::Origin> origins{};  // one for each data set, where the plan is to deploy
  std::vector<std::uint32_t> tables{};  // of each data set, where the levels of a condition share theirs

  Pairing pairing(std::uint32_t series) const;
  const core::Dataset& table(std::uint32_t set) const { return datasets[tables.empty() ? set : tables[set]]; }
  const core::Dataset& dataset(CellId cell) const { return table(series(cell).dataset); }
  const store::Series& series(CellId cell) const { return layout.series[cell.series]; }
  const core::Split& split(CellId cell) const { return layout.splits[series(cell).dataset][cell.split]; }
  Seeds seeds(CellId cell) const { return {study.seed, split(cell).repeat, split(cell).fold}; }
  Partition partition(CellId cell) const;

  // The study's, for inner splits. A budget of rows is one for the test part, or for the whole table in a deployment.
  tuning::Goal goal(CellId cell) const;

  // 0 where the cell has nothing to tune.
  std::uint32_t count_inner(CellId cell) const;

  std::size_t count_fits(CellId cell) const;

  // A guess at one fit's time, in no unit. It uses the data's size alone, so every machine makes the same guess.
  double fit_cost(CellId cell) const;

  std::vector<CellId> cells() const;
  bool has_all_public_data() const;
};

// Reads the data, and tells what it finds. Refuses whatever would keep a cell from running.
Plan make_plan(Study study, Plan::Purpose purpose, const Tell& tell);

}  // namespace skewbench::study
