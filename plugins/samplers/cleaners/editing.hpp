// Cleaning the border between the classes.
//
// Tomek links (Tomek 1976): a positive and a negative that are each other's nearest row.
// Edited nearest neighbours (Wilson 1972): a row goes if its k nearest rows disagree with it. Wilson takes their
// majority; the default here is imbalanced-learn's, where one of the other class is enough.
// The neighbourhood cleaning rule (Laurikkala 2001): the negatives go that the majority of their k nearest rows gets
// wrong, and those among the k nearest of a positive that it gets wrong. The second step is left out if there are
// fewer than half as many negatives as positives.
//
// Every row is judged among all the rows given. A tied vote is negative.
#pragma once

#include <algorithm>
#include <skewbench/toolkit/neighbours.hpp>
#include <string>

namespace skewbench::cleaners {

struct Classes {
  numerics::SearchIndex positives;
  numerics::SearchIndex negatives;
};

inline const Classes& classes_of(const DataView& train) {
  return train.shared([&] {
    const numerics::Rows rows = toolkit::rows_of(train.x());
    return Classes{{rows, train.positive_rows()}, {rows, train.negative_rows()}};
  });
}

// Of either class.
inline toolkit::Neighbours nearest_rows(const DataView& train, const Indices& rows, Index k) {
  return toolkit::nearest(Matrix(train.x()(rows, Eigen::indexing::all)), train.x(), k, rows);
}

inline bool has_border(const DataView& train) {
  if (std::min(train.positive_count(), train.negative_count()) >= 3) return true;
  train.notice("a class has fewer than three rows, which mark no border, so no row was removed.");
  return false;
}

inline Index usable(const DataView& train, Index k) {
  if (k >= train.rows()) train.notice("there are too few rows for " + std::to_string(k) + " neighbours, so all count.");
  return std::min(k, train.rows() - 1);
}

// The rows but for these, which may repeat. A class that would lose all of its rows loses none.
inline Data without(const DataView& train, const Indices& negatives, const Indices& positives) {
  std::vector<bool> removed(train.rows());
  const auto remove = [&](const Indices& rows, Index all, const std::string& name) {
    Index count = 0;
    for (const Index row : rows) {
      count += removed[row] ? 0 : 1;
      removed[row] = true;
    }
    if (count < all) return;
    for (const Index row : rows) removed[row] = false;
    train.notice("cleaning would remove every " + name + ", so all were kept.");
  };
  remove(negatives, train.negative_count(), "negative");
  remove(positives, train.positive_count(), "positive");
  Indices kept;
  for (Index row = 0; row < train.rows(); ++row)
    if (!removed[row]) kept.push_back(row);
  return train.only(std::move(kept));
}

struct Cleaned {
  std::string classes = "negatives";

  void declare(Parameters& p) { p.add("classes", classes, "Whose rows may be removed").one_of("negatives both"); }
  bool both() const { return classes == "both"; }
};

struct Tomek {
  static constexpr About about{
      .name = "tomek",
      .summary = "Drops the negative of each pair of opposite rows that are each other's nearest",
      .citation =
          "Tomek, I. (1976), Two modifications of CNN, IEEE Trans. Systems, Man, and Cybernetics 6(11), 769-772, "
          "doi:10.1109/TSMC.1976.4309452",
      .uses_threads = true};

  Cleaned cleaned;

  void declare(Parameters& p) { cleaned.declare(p); }

  Data resample(const DataView& train, Random& /*random*/) const {
    if (!has_border(train)) return train.unchanged();
    const auto& [positives, negatives] = classes_of(train);
    const Indices exposed = positives.outvoted(negatives, 1, 1);
    const Indices partners = negatives.nearest(exposed, 1);
    const toolkit::Neighbours answers = nearest_rows(train, partners, 1);
    Indices linked_negatives;
    Indices linked_positives;
    for (Index i = 0; i < answers.rows(); ++i) {
      if (answers(i, 0) != exposed[i]) continue;
      linked_negatives.push_back(partners[i]);
      if (cleaned.both()) linked_positives.push_back(exposed[i]);
    }
    return without(train, linked_negatives, linked_positives);
  }
};

struct Enn {
  static constexpr About about{
      .name = "enn",
      .summary = "Drops the negatives whose nearest rows disagree with them",
      .citation =
          "Wilson, D. L. (1972), Asymptotic properties of nearest neighbor rules using edited data, IEEE Trans. "
          "Systems, Man, and Cybernetics 2(3), 408-421, doi:10.1109/TSMC.1972.4309137",
      .uses_threads = true};

  int k = 3;
  std::string agree = "all";
  Cleaned cleaned;

  void declare(Parameters& p) {
    p.add("k", k, "Nearest rows that judge a row").at_least(1);
    p.add("agree", agree, "How many of them must be of its class for a row to stay").one_of("all most");
    cleaned.declare(p);
  }

  Data resample(const DataView& train, Random& /*random*/) const {
    if (!has_border(train)) return train.unchanged();
    const auto& [positives, negatives] = classes_of(train);
    const Index used = usable(train, k);
    const bool all = agree == "all";
    return without(train, negatives.outvoted(positives, used, all ? 1 : used / 2 + 1),
                   cleaned.both() ? positives.outvoted(negatives, used, all ? 1 : (used + 1) / 2) : Indices());
  }
};

struct Ncr {
  static constexpr About about{.name = "ncr",
                               .summary = "Drops the negatives that lie among positives, or that outvote one",
                               .citation =
                                   "Laurikkala, J. (2001), Improving identification of difficult small classes by "
                                   "balancing class distribution, in AIME, 63-66, doi:10.1007/3-540-48229-6_9",
                               .uses_threads = true};

  int k = 3;

  void declare(Parameters& p) { p.add("k", k, "Nearest rows that judge a row").at_least(1); }

  Data resample(const DataView& train, Random& /*random*/) const {
    if (!has_border(train)) return train.unchanged();
    const auto& [positives, negatives] = classes_of(train);
    const Index used = usable(train, k);
    Indices removed = negatives.outvoted(positives, used, used / 2 + 1);
    if (2 * train.negative_count() < train.positive_count()) return without(train, removed, {});
    const Indices missed = positives.outvoted(negatives, used, (used + 1) / 2);
    const toolkit::Neighbours near = nearest_rows(train, missed, used);
    for (const Index row : std::span(near.data(), near.size()))
      if (!train.is_positive(row)) removed.push_back(row);
    return without(train, removed, {});
  }
};

}  // namespace skewbench::cleaners
