#include "jobs/explain.hpp"

#include <numeric>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "render/chart.hpp"
#include "stats/averages.hpp"
#include "stats/metrics.hpp"
#include "stats/near_copies.hpp"

namespace skewbench::jobs {
namespace {

void add_warnings(const pipeline::SavedModel& saved, Explanation& result) {
  core::Findings& findings = result.applied.findings;
  if (result.applied.rows == saved.rows && result.applied.positives == saved.positives)
    findings.push_back(
        {"explain",
         "These seem to be the training rows, where a column also counts for what the model has learnt by heart. Other "
         "rows show what holds."});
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

  std::vector<std::vector<std::size_t>> groups() const { return stats::group_near_copies(columns_, random_); }

 private:
  std::vector<stats::SampledColumn> columns_;
  std::size_t seen_ = 0;
  core::Random random_;
};

// The encoded columns that come from these features.
std::vector<std::size_t> columns_of(const pipeline::Preparation& preparation,
                                    const std::vector<std::size_t>& features) {
  const std::vector<std::size_t> sources = preparation.sources();
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < sources.size(); ++column)
    if (std::ranges::count(features, sources[column]) > 0) columns.push_back(column);
  return columns;
}

// What `measure` gives after each shuffle of these columns. They end as they began.
std::vector<double> after_shuffles(core::Matrix& rows, const std::vector<std::size_t>& columns, int shuffles,
                                   core::Random random, const std::function<double()>& measure) {
  core::Matrix original(rows.rows, columns.size());
  for (std::size_t i = 0; i < rows.rows; ++i)
    for (std::size_t j = 0; j < columns.size(); ++j) original.row(i)[j] = rows.row(i)[columns[j]];
  const auto arrange = [&](const core::Rows& order) {
    for (std::size_t i = 0; i < rows.rows; ++i)
      for (std::size_t j = 0; j < columns.size(); ++j) rows.row(i)[columns[j]] = original.row(order[i])[j];
  };
  core::Rows order(rows.rows);
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> results(shuffles);
  for (double& result : results) {
    random.shuffle(order);
    arrange(order);
    result = measure();
  }
  std::iota(order.begin(), order.end(), 0);
  arrange(order);
  return results;
}

}  // namespace

Explanation explain(const pipeline::LiveModel& live, data::SpecReader& reader, int shuffles, std::uint64_t seed) {
  Explanation result;
  ColumnSample sample(live.saved.spec, seed);
  core::Samples rows =
      read_labelled(live.saved, reader, result.applied, [&](std::span<const double> row) { sample.add(row); });
  if (result.applied.positives == 0 || result.applied.positives == result.applied.rows)
    throw core::Refusal("{}: an AUC needs rows of both classes. Give a file that has both.", reader.name());
  const auto auc = [&] { return stats::measure(stats::Metric::auc, live.score(rows.x), rows.y, 0); };
  result.auc = auc();

  for (const std::vector<std::size_t>& group : sample.groups()) {
    const core::Random random(core::derive_seed(seed, {group.front()}));
    const std::vector<double> falls = after_shuffles(rows.x, columns_of(live.saved.preparation, group), shuffles,
                                                     random, [&] { return result.auc - auc(); });
    Importance importance{{}, stats::mean(falls), stats::standard_deviation(falls)};
    for (const std::size_t k : group) importance.features.push_back(live.saved.spec.features[k].name);
    result.importances.push_back(std::move(importance));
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
