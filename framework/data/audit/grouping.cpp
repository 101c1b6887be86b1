#include "data/audit/grouping.hpp"

namespace skewbench::data::audit {
namespace {

// Each row's leader is the first row of its group. Joins the groups of any two rows with the same key, unless more than
// `most` rows have it.
core::Rows join(core::Rows leaders, const ValueOf& key, std::size_t most) {
  const auto leader_of = [&](std::uint32_t row) {
    while (leaders[row] != row) row = leaders[row] = leaders[leaders[row]];
    return row;
  };
  const core::Rows firsts = first_alike(list_values(leaders.size(), key));
  core::Rows sizes(leaders.size());
  for (const std::uint32_t first : firsts) ++sizes[first];
  for (std::uint32_t row = 0; row < leaders.size(); ++row) {
    if (sizes[firsts[row]] > most) continue;
    const std::uint32_t one = leader_of(firsts[row]);
    const std::uint32_t other = leader_of(row);
    leaders[std::max(one, other)] = std::min(one, other);
  }
  for (std::uint32_t row = 0; row < leaders.size(); ++row) leaders[row] = leader_of(row);
  return leaders;
}

core::Rows own_leaders(const core::Rows& leaders) {
  core::Rows rows;
  for (std::uint32_t row = 0; row < leaders.size(); ++row)
    if (leaders[row] == row) rows.push_back(row);
  return rows;
}

// Folds need two groups with the largest class and two with another, and no group so large that it is most of the
// table.
bool can_be_split(const core::Dataset& dataset, const core::Rows& leaders) {
  const std::uint8_t largest = core::largest_first(core::class_sizes(dataset.labels, dataset.class_count()))[0];
  std::array<std::vector<bool>, 2> has{std::vector<bool>(leaders.size()), std::vector<bool>(leaders.size())};
  for (std::size_t row = 0; row < leaders.size(); ++row)
    has[dataset.labels[row] == largest ? 0 : 1][leaders[row]] = true;
  const auto is_in_two = [](const std::vector<bool>& groups) {
    return std::count(groups.begin(), groups.end(), true) >= 2;
  };
  core::Rows sizes(leaders.size());
  for (const std::uint32_t leader : leaders) ++sizes[leader];
  return std::ranges::all_of(has, is_in_two) && 2 * std::size_t{std::ranges::max(sizes)} <= leaders.size();
}

// The share of the rows to be tested whose group is also on another side of a split that the file or the user made.
double share_crossing(const core::Dataset& dataset, const core::Rows& leaders) {
  const double times = dataset.times.empty() ? 0 : std::ranges::max(dataset.times) + 1;
  const auto side = [&](std::uint32_t row) -> std::uint32_t {
    if (!dataset.held_out.empty()) return dataset.held_out[row];
    return dataset.folds.empty() ? static_cast<std::uint32_t>(6 * dataset.times[row] / times) : dataset.folds[row];
  };
  std::vector<bool> crosses(leaders.size());
  for (std::uint32_t row = 0; row < leaders.size(); ++row)
    if (side(row) != side(leaders[row])) crosses[leaders[row]] = true;
  double tested = 0;
  double crossing = 0;
  for (std::uint32_t row = 0; row < leaders.size(); ++row) {
    if (!dataset.held_out.empty() && dataset.held_out[row] == 0) continue;
    ++tested;
    crossing += crosses[leaders[row]] ? 1 : 0;
  }
  return crossing / tested;
}

}  // namespace

Grouping::Grouping(core::Dataset& dataset, const Context& context)
    : dataset_(dataset), context_(context), leaders_(dataset.all_rows()) {
  if (!dataset.groups.empty())
    leaders_ = join(
        leaders_, [&](std::uint32_t row) { return dataset.groups[row]; }, dataset.rows());
}

core::Rows Grouping::entities() const { return own_leaders(leaders()); }

bool Grouping::add(const Link& link, const Excerpt& excerpt) {
  core::Rows joined = join(leaders_, link.key, dataset_.rows() / 3);  // so common an id stands for "unknown"
  if (joined == leaders_) return false;
  const auto fall = [&] { return link.fall ? *link.fall : fall_by_key(excerpt, link.key); };
  if (!can_be_split(dataset_, joined)) {
    if (const Fall measured = fall(); measured.matters() && is_shuffled())
      doubt(link, measured, "There are too few different ones to make folds of: add more rows");
    return false;
  }
  leaders_ = std::move(joined);
  // A model for later rows will meet the same entities again.
  const bool may_cross = is_shuffled() || (!dataset_.times.empty() && !link.columns.empty());
  const double crossing = may_cross ? 0 : share_crossing(dataset_, leaders_);
  // A test part that is mostly copies tests nothing, however easy the classes are to tell apart.
  if (crossing >= 0.05)
    if (const Fall measured = fall(); measured.matters() || (crossing > 0.5 && link.columns.empty()))
      doubt(link, measured, "Such rows are both trained on and tested: put them on one side of your split");
  if (dataset_.times.empty()) apply(link);
  return true;
}

void Grouping::doubt(const Link& link, const Fall& fall, std::string_view advice) {
  dataset_.findings.push_back(
      dependent(link.columns, fall, fmt::format("{}: {}. {}.", link.text, describe(fall), advice)));
}

void Grouping::apply(const Link& link) {
  const bool has_figures = link.fall && link.fall->matters();
  const std::string text = has_figures ? fmt::format("{}: {}", link.text, describe(*link.fall)) : link.text;
  if (!context_.keep_apart) {
    if (!is_shuffled()) return;
    dataset_.findings.push_back({"dependent", text + ". They are shuffled across folds, as --allow dependent asks.",
                                 link.columns, core::Level::warning});
    return;
  }
  dataset_.findings.push_back({"dependent",
                               fmt::format("{}. Each set of them stays in one {}; --allow dependent shuffles them.",
                                           text, is_shuffled() ? "fold" : "inner fold"),
                               link.columns});
  dataset_.groups_found = true;
  dataset_.groups.resize(leaders_.size());
  for (std::uint32_t row = 0, count = 0; row < leaders_.size(); ++row)
    dataset_.groups[row] = leaders_[row] == row ? count++ : dataset_.groups[leaders_[row]];
}

}  // namespace skewbench::data::audit
