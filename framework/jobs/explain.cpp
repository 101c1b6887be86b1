#include "jobs/explain.hpp"

#include <numeric>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "effects/rescoring.hpp"
#include "render/chart.hpp"
#include "stats/averages.hpp"
#include "stats/metrics.hpp"
#include "stats/near_copies.hpp"

namespace skewbench::jobs {
namespace {

void add_warnings(const pipeline::SavedModel& saved, Explanation& result) {
  core::Findings& findings = result.applied.findings;
  if (result.applied.rows == saved.rows && result.applied.positives == saved.positives)
    findings.push_back({"explain",
                        "These seem to be the training rows, on which a column can look important only because the "
                        "model has learnt it by heart. Use other rows if you can."});
  const Importance& first = result.importances.front();
  if (result.auc > 0.98 && first.mean > 0.8 * (result.auc - 0.5))
    findings.push_back(
        {"explain",
         fmt::format("Column \"{}\" alone makes the model nearly perfect. Check that it is known before the label is.",
                     first.features.front())});
}

// An even sample of the rows as they were read (a reservoir), which is enough to tell near copies.
class ColumnSample {
 public:
  ColumnSample(const data::TableSpec& spec, std::uint64_t seed) : random_(seed) {
    for (const data::FeatureSpec& feature : spec.features) columns_.push_back({{}, feature.categorical()});
  }

  void add(std::span<const double> row) {
    constexpr std::size_t most = 2000;
    const std::size_t place = seen_ < most ? seen_ : random_.index(seen_ + 1);
    ++seen_;
    for (std::size_t k = 0; place < most && k < row.size(); ++k) {
      columns_[k].values.resize(std::min(seen_, most));
      columns_[k].values[place] = row[k];
    }
  }

  std::vector<std::vector<std::size_t>> groups(const ShowProgress& show_progress) const {
    return stats::group_near_copies(columns_, random_,
                                    [&](double share) { show_progress("Looking for near copies", share); });
  }

 private:
  std::vector<stats::SampledColumn> columns_;
  std::size_t seen_ = 0;
  core::Random random_;
};

// The labelled rows, and their AUC with some columns shuffled.
class Shuffler {
 public:
  Shuffler(const pipeline::LiveModel& live, core::Samples rows, std::vector<double> weights)
      : live_(live),
        rows_(std::move(rows)),
        weights_(std::move(weights)),
        rescorer_(effects::Rescorer::of(live, rows_.x)) {}
  Shuffler(const Shuffler&) = delete;
  Shuffler& operator=(const Shuffler&) = delete;

  double auc() const {
    const std::vector<double> scores = rescorer_ ? rescorer_->scores() : live_.score(rows_.x);
    const bool by_chances = live_.saved.class_count() > 2 && (live_.saved.calibrator || live_.method.log_odds);
    const std::vector<double> chances = by_chances ? live_.probabilities(scores) : std::vector<double>();
    return stats::measure_rows(stats::Metric::auc,
                               {.scores = scores, .labels = rows_.y, .probabilities = chances, .weights = weights_});
  }

  // The rows end as they began.
  std::vector<double> after_shuffles(const std::vector<std::size_t>& columns, int shuffles, core::Random random) {
    if (rescorer_) rescorer_->focus(columns);
    core::Matrix& x = rows_.x;
    core::Matrix original(x.rows, columns.size());
    for (std::size_t i = 0; i < x.rows; ++i)
      for (std::size_t j = 0; j < columns.size(); ++j) original.row(i)[j] = x.row(i)[columns[j]];
    const auto arrange = [&](const core::Rows& order) {
      for (std::size_t i = 0; i < x.rows; ++i)
        for (std::size_t j = 0; j < columns.size(); ++j) x.row(i)[columns[j]] = original.row(order[i])[j];
    };
    core::Rows order(x.rows);
    std::iota(order.begin(), order.end(), 0);
    std::vector<double> results(shuffles);
    for (double& result : results) {
      random.shuffle(order);
      arrange(order);
      result = auc();
    }
    std::iota(order.begin(), order.end(), 0);
    arrange(order);
    return results;
  }

 private:
  const pipeline::LiveModel& live_;
  core::Samples rows_;
  std::vector<double> weights_;
  std::optional<effects::Rescorer> rescorer_;
};

}  // namespace

Explanation explain(const pipeline::LiveModel& live, data::SpecReader& reader, int shuffles, std::uint64_t seed,
                    const ShowProgress& show_progress) {
  Explanation result;
  ColumnSample sample(live.saved.spec, seed);
  std::vector<double> weights;
  core::Samples rows = read_labelled(live.saved, reader, result.applied, [&](std::span<const double> row) {
    sample.add(row);
    if (reader.is_weighted()) weights.push_back(reader.weight());
  });
  if (std::ranges::count(rows.y, rows.y.front()) == std::ssize(rows.y))
    throw core::Refusal("{}: an AUC needs rows of two classes. Give a file that has them.", reader.name());
  Shuffler shuffler(live, std::move(rows), std::move(weights));
  result.auc = shuffler.auc();

  const std::vector<std::vector<std::size_t>> columns_of = live.saved.preparation.columns_of_features();
  const std::vector<std::vector<std::size_t>> groups = sample.groups(show_progress);
  constexpr std::string_view shuffling = "Shuffling the columns";
  show_progress(shuffling, 0);
  for (const std::vector<std::size_t>& group : groups) {
    Importance& importance = result.importances.emplace_back();
    std::vector<std::size_t> columns;
    for (const std::size_t k : group) {
      importance.features.push_back(live.saved.spec.features[k].name);
      columns.insert(columns.end(), columns_of[k].begin(), columns_of[k].end());
    }
    const core::Random random(core::derive_seed(seed, {group.front()}));
    std::vector<double> falls = shuffler.after_shuffles(columns, shuffles, random);
    for (double& fall : falls) fall = result.auc - fall;
    importance.mean = stats::mean(falls);
    importance.sd = stats::standard_deviation(falls);
    show_progress(shuffling, static_cast<double>(result.importances.size()) / static_cast<double>(groups.size()));
  }
  std::ranges::stable_sort(result.importances, std::greater(), &Importance::mean);
  add_warnings(live.saved, result);
  return result;
}

std::string to_csv(const Explanation& explanation) {
  std::string text = "feature,importance,sd,group\n";
  for (const auto& [features, mean, sd] : explanation.importances)
    for (const std::string& feature : features)
      text += fmt::format("{},{},{},{}\n", core::csv_field(feature), mean, sd,
                          features.size() > 1 ? core::csv_field(features.front()) : "");
  return text;
}

std::string plot(const Explanation& explanation) {
  constexpr std::size_t most = 30;
  std::vector<render::Interval> rows;
  for (const auto& [features, mean, sd] : explanation.importances) {
    const std::string others = features.size() > 1 ? fmt::format(" and {} like it", features.size() - 1) : "";
    if (rows.size() < most) rows.push_back({features.front() + others, mean, mean - sd, mean + sd});
  }
  const std::size_t all = explanation.importances.size();
  return render::draw_intervals(
      all > most ? fmt::format("The {} leading columns of {}", most, all) : "What each column adds",
      fmt::format("fall in AUC from {:.3f} when shuffled, ± 1 sd", explanation.auc), rows, 0);
}

}  // namespace skewbench::jobs
