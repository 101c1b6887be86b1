// SMOTE-IPF (Sáez, Luengo, Stefanowski and Herrera 2015): SMOTE, and then the iterative-partitioning filter of
// Khoshgoftaar and Rebours (2007) on all rows, old and new. A round deals the rows out to `parts` parts, grows a C4.5
// tree on each, and removes the rows that most of the trees, or all, get wrong. The filter ends after `rounds` rounds
// in a row have each removed less than `share` of the rows that it began with.
//
// The paper has two classes. With more, each but the largest is over-sampled, and one filter sees them all.
#include <string>

#include "c45.hpp"
#include "shared/class_smote.hpp"

namespace sb = skewbench;

namespace {

// For each of `rows`, how many of the parts' trees get it wrong. Each part has its share of each class.
std::vector<int> count_mistakes(const sb::Matrix& x, std::span<const std::uint8_t> labels, const sb::Indices& rows,
                                sb::Index parts, sb::Random& random) {
  const sb::Index classes = std::ranges::max(labels) + 1;
  sb::Indices order = random.choose(std::ssize(rows), std::ssize(rows));
  std::ranges::stable_sort(order, {}, [&](sb::Index place) { return labels[rows[place]]; });
  std::vector<std::vector<std::uint8_t>> wrong(parts, std::vector<std::uint8_t>(rows.size()));
  sb::parallel_for(parts, [&](std::size_t part) {
    sb::Indices own;
    for (std::size_t i = part; i < order.size(); i += parts) own.push_back(rows[order[i]]);
    const sb::ipf::C45 tree(x, labels, classes, own);
    for (std::size_t i = 0; i < rows.size(); ++i)
      wrong[part][i] = tree.label_of(x.row(rows[i]).data()) != labels[rows[i]];
  });
  std::vector<int> mistakes(rows.size());
  for (const std::vector<std::uint8_t>& of_tree : wrong)
    for (std::size_t i = 0; i < rows.size(); ++i) mistakes[i] += of_tree[i];
  return mistakes;
}

}  // namespace

struct SmoteIpf {
  static constexpr sb::About about{
      .name = "smote-ipf",
      .summary = "SMOTE, then drops the rows that a committee of trees gets wrong",
      .citation =
          "Sáez, J. A., Luengo, J., Stefanowski, J. and Herrera, F. (2015), SMOTE-IPF: addressing the noisy and "
          "borderline examples problem in imbalanced classification by a re-sampling method with filtering, "
          "Information Sciences 291, 184-203, doi:10.1016/j.ins.2014.08.051",
      .uses_threads = true,
      .multiclass = true};

  sb::Rate rate;
  int k = 5;
  int parts = 9;
  std::string vote = "majority";
  int rounds = 3;
  double share = 0.01;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows SMOTE adds before the filter");
    p.add("k", k, "Nearest positives to choose a partner from").at_least(1);
    p.add("parts", parts, "Parts of the rows, each with a tree of its own").at_least(2);
    p.add("vote", vote, "Drop a row that most of the trees get wrong, or that all do").one_of("majority consensus");
    p.add("rounds", rounds, "Stop after this many quiet rounds in a row").at_least(1);
    p.add("share", share, "A round is quiet if it drops less than this share of the rows").above(0).at_most(1);
  }

  // The rows of `x` that are left.
  sb::Indices filter(const sb::DataView& train, const sb::Matrix& x, std::span<const std::uint8_t> labels,
                     sb::Random& random) const {
    sb::Indices rows(x.rows());
    std::iota(rows.begin(), rows.end(), 0);
    const int too_many = vote == "majority" ? parts / 2 + 1 : parts;
    for (int quiet = 0; quiet < rounds;) {
      constexpr sb::Index least_for_a_cut = 4;
      if (std::ssize(rows) < least_for_a_cut * parts) {
        train.notice("the filter stopped, since there are too few rows for " + std::to_string(parts) + " trees.");
        break;
      }
      const std::vector<int> mistakes = count_mistakes(x, labels, rows, parts, random);
      std::vector<bool> survives(train.classes());
      for (std::size_t i = 0; i < rows.size(); ++i)
        if (mistakes[i] < too_many) survives[labels[rows[i]]] = true;
      if (std::ranges::count(survives, false) > 0)
        train.notice("the filter would remove a whole class, so it keeps that class.");
      sb::Indices left;
      for (std::size_t i = 0; i < rows.size(); ++i)
        if (mistakes[i] < too_many || !survives[labels[rows[i]]]) left.push_back(rows[i]);
      quiet = static_cast<double>(rows.size() - left.size()) < share * static_cast<double>(x.rows()) ? quiet + 1 : 0;
      rows = std::move(left);
    }
    return rows;
  }

  // The rows to add to each class.
  sb::Indices counts(const sb::DataView& train) const {
    sb::Indices all = train.class_sizes();
    if (all.size() == 2) return {0, rate.rows_to_add(train)};
    const auto largest = static_cast<double>(std::ranges::max(all));
    for (sb::Index& count : all) {
      const auto size = static_cast<double>(count);
      const double wanted = rate.is_ratio ? rate.value * largest - size : rate.value * size;
      count = size < largest && wanted > 0 ? std::llround(wanted) : 0;
    }
    train.fact("rows_asked", std::accumulate(all.begin(), all.end(), 0.0));
    return all;
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    sb::Data all{{}, train.x(), {train.labels().begin(), train.labels().end()}};
    const sb::Indices wanted = counts(train);
    for (sb::Index label = 0; label < std::ssize(wanted); ++label)
      all.add(sb::shared::smote_of_class(train, label, wanted[label], k, random), label);

    const sb::Indices left = filter(train, all.added, all.labels, random);
    const auto first_new = std::ranges::lower_bound(left, train.rows());
    sb::Data result = train.only({left.begin(), first_new});
    const sb::Indices added(first_new, left.end());
    result.added = all.added(added, Eigen::indexing::all);
    for (const sb::Index row : added) result.labels.push_back(all.labels[row]);
    return result;
  }
};

SKEWBENCH_SAMPLER(SmoteIpf)
