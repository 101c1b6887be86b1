// k nearest neighbours (Cover and Hart 1967). A class's score is its share of the votes of the k nearest training rows.
// With two classes the one score is the positives' share less the negatives', from −1 to 1.
// A row's vote v is its weight, divided by its distance if votes = distance; rows at distance 0 then vote alone.
#include <algorithm>
#include <memory>
#include <string>

#include <skewbench/toolkit/neighbours.hpp>

namespace sb = skewbench;

struct Knn {
  static constexpr sb::About about{.name = "knn",
                                   .summary = "A vote among the nearest training rows",
                                   .citation =
                                       "Cover, T. M. and Hart, P. E. (1967), Nearest neighbor pattern classification, "
                                       "IEEE Trans. Information Theory 13(1), 21-27, doi:10.1109/TIT.1967.1053964",
                                   .takes_weights = true,
                                   .uses_threads = true,
                                   .multiclass = true};

  struct Model {
    std::shared_ptr<const sb::Matrix> loaded;  // a fitted model reads the session's rows, which outlive it
    sb::numerics::Rows training;
    sb::numerics::SearchIndex index{training};
    sb::Vector votes;                  // each row's weight, which is negated in class 0
    std::vector<std::uint8_t> labels;  // empty for two classes, which that sign tells apart
    sb::Index classes = 2;
    sb::Index k = 1;
    bool by_distance = false;

    sb::MatrixView known() const { return {training.values, votes.size(), static_cast<sb::Index>(training.features)}; }

    sb::Matrix score(const sb::MatrixView& rows) const {
      const sb::MatrixView x = known();
      const sb::Indices found = index.nearest(sb::toolkit::rows_of(rows), k);
      const Eigen::Map<const sb::toolkit::Neighbours> near(found.data(), rows.rows(), k);
      sb::Matrix scores(rows.rows(), classes > 2 ? classes : 1);
      std::vector<double> sums(classes);
      for (sb::Index i = 0; i < rows.rows(); ++i) {
        const auto distance = [&](sb::Index other) { return by_distance ? (rows.row(i) - x.row(other)).norm() : 0; };
        const double least = distance(near(i, 0));
        // Summed by class, so that equal counts give equal scores in whatever order the neighbours come.
        std::ranges::fill(sums, 0.0);
        for (const sb::Index other : near.row(i)) {
          const double apart = distance(other);
          const int label = classes > 2 ? labels[other] : static_cast<int>(votes[other] > 0);
          sums[label] += std::abs(votes[other]) * (apart > least ? least / apart : 1);
        }
        const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
        const auto share = [&](double sum) { return total > 0 ? sum / total : 0; };
        if (classes > 2)
          std::ranges::transform(sums, scores.row(i).data(), share);
        else
          scores(i, 0) = share(sums[1] - sums[0]);
      }
      return scores;
    }

    void serialize(sb::Archive& archive) {
      sb::Matrix x = known();
      archive(x, votes, k, by_distance);
      if (archive.loading() ? archive.more() : classes > 2) archive(labels);
      if (!archive.loading()) return;
      if (votes.size() != x.rows() || k < 1 || k > x.rows() || (!labels.empty() && std::ssize(labels) != x.rows()))
        throw std::runtime_error("the saved model is damaged");
      classes = labels.empty() ? 2 : std::max(2, std::ranges::max(labels) + 1);
      loaded = std::make_shared<const sb::Matrix>(std::move(x));
      training = sb::toolkit::rows_of(*loaded);
      index = sb::numerics::SearchIndex(training);
    }
  };

  int k = 5;
  std::string votes = "uniform";

  void declare(sb::Parameters& p) {
    p.add("k", k, "Neighbours that vote").at_least(1);
    p.add("votes", votes, "Equal votes, or votes divided by distance").one_of("uniform distance");
  }

  Model fit(const sb::DataView& train, sb::Random& /*random*/) const {
    if (k > train.rows()) train.notice("there are too few rows for k = " + std::to_string(k) + ", so all vote.");
    const sb::numerics::Rows rows = sb::toolkit::rows_of(train.x());
    const auto& index = train.shared([&] { return sb::numerics::SearchIndex(rows); });
    const sb::Index classes = train.classes();
    std::vector<std::uint8_t> labels;
    if (classes > 2) labels.assign(train.labels().begin(), train.labels().end());
    return {.loaded = nullptr,
            .training = rows,
            .index = index,
            .votes = train.y().cwiseProduct(train.weights()),
            .labels = std::move(labels),
            .classes = classes,
            .k = std::min<sb::Index>(k, train.rows()),
            .by_distance = votes == "distance"};
  }
};

SKEWBENCH_CLASSIFIER(Knn)
