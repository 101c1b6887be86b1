#include "data/audit/audit.hpp"

#include <cmath>

#include "core/text.hpp"
#include "data/audit/checks.hpp"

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

// For each row, the first of its group and class.
core::Rows first_of_class(const core::Dataset& dataset, const core::Rows& leaders) {
  core::Rows firsts(leaders.size());
  core::Rows others(leaders.size());  // by leader, the first row with the other label; row 0 is never one
  for (std::uint32_t row = 0; row < leaders.size(); ++row) {
    const std::uint32_t leader = leaders[row];
    if (dataset.labels[row] != dataset.labels[leader] && others[leader] == 0) others[leader] = row;
    firsts[row] = dataset.labels[row] == dataset.labels[leader] ? leader : others[leader];
  }
  return firsts;
}

core::Rows own_leaders(const core::Rows& leaders) {
  core::Rows rows;
  for (std::uint32_t row = 0; row < leaders.size(); ++row)
    if (leaders[row] == row) rows.push_back(row);
  return rows;
}

// Folds need each class in two groups, and no group so large that it is most of the table.
bool can_be_split(const core::Dataset& dataset, const core::Rows& leaders) {
  ByClass groups{};
  for (const std::uint32_t row : own_leaders(first_of_class(dataset, leaders))) ++groups[dataset.labels[row]];
  core::Rows sizes(leaders.size());
  for (const std::uint32_t leader : leaders) ++sizes[leader];
  return std::ranges::min(groups) >= 2 && 2 * std::size_t{std::ranges::max(sizes)} <= leaders.size();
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

// The groups so far, and the steps that join more of them.
class Grouping {
 public:
  Grouping(core::Dataset& dataset, const Context& context)
      : dataset_(dataset), context_(context), leaders_(dataset.all_rows()) {
    if (!dataset.groups.empty())
      leaders_ = join(
          leaders_, [&](std::uint32_t row) { return dataset.groups[row]; }, dataset.rows());
  }

  const core::Rows& leaders() const { return leaders_; }

  bool is_shuffled() const { return dataset_.held_out.empty() && dataset_.folds.empty() && dataset_.times.empty(); }

  // False if that joins nothing.
  bool add(const Link& link, const Excerpt& excerpt) {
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

 private:
  void doubt(const Link& link, const Fall& fall, std::string_view advice) {
    dataset_.findings.push_back(
        dependent(link.columns, fall, fmt::format("{}: {}. {}.", link.text, describe(fall), advice)));
  }

  void apply(const Link& link) {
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

  core::Dataset& dataset_;
  const Context& context_;
  core::Rows leaders_;
};

// The candidates that have a name come first, since they have flags to offer.
std::optional<core::Finding> find_dependence(const Excerpt& excerpt, const Context& context) {
  for (const auto find : {find_sequence_in_time, find_entities, find_sequence_in_rows})
    if (auto found = find(excerpt, context)) return found;
  return find_near_copies(excerpt);
}

void check_holdout_is_later(core::Dataset& dataset) {
  double first = HUGE_VAL;
  for (std::size_t row = 0; row < dataset.times.size(); ++row)
    if (dataset.held_out[row] != 0) first = std::min(first, dataset.times[row]);
  std::size_t later = 0;
  for (std::size_t row = 0; row < dataset.times.size(); ++row)
    later += dataset.held_out[row] == 0 && dataset.times[row] > first ? 1 : 0;
  if (later > 0)
    dataset.findings.push_back({"dependent",
                                fmt::format("The holdout starts before {}, so it is not a test on later data. Hold out "
                                            "the last rows, or give --time alone.",
                                            core::counted(later, "training row")),
                                {},
                                core::Level::warning});
}

}  // namespace

void examine(core::Dataset& dataset, const Context& context) {
  if (!dataset.held_out.empty()) check_holdout_is_later(dataset);
  const auto report = [&](std::optional<core::Finding> finding) {
    if (finding) dataset.findings.push_back(*finding);
    return finding.has_value();
  };
  const Excerpt whole(dataset, dataset.all_rows());
  if (std::ranges::min(whole.sizes) < 2) return;
  const Copies copies = count_copies(whole);
  const bool is_resampled = report(find_oversampling(whole, copies));

  // Once rows are joined, the next question is asked of one row from each group and class.
  Grouping grouping(dataset, context);
  std::optional<Excerpt> thinned;
  const auto thin = [&] { thinned.emplace(dataset, own_leaders(first_of_class(dataset, grouping.leaders()))); };
  const auto entities = [&]() -> const Excerpt& { return thinned ? *thinned : whole; };
  const bool has_given_groups = !dataset.groups.empty();
  const auto copied = link_copies(whole, copies);
  if ((copied && grouping.add(*copied, whole)) || has_given_groups) thin();
  const std::optional<Excerpt> distinct = has_given_groups ? std::nullopt : thinned;
  for (auto link = link_by_id(entities(), context); link && grouping.add(*link, entities());) {
    thin();
    link = link_by_id(entities(), context);
  }

  // Rows that a sampler made are near their parents, which says nothing more.
  std::optional<core::Finding> dependence = is_resampled ? std::nullopt : find_dependence(entities(), context);
  const bool has_unknown_entities = dependence.has_value();
  if (grouping.is_shuffled()) report(std::move(dependence));

  const Excerpt& rows = distinct ? *distinct : whole;
  const core::Findings leaks =
      find_leaks(rows, entities(), first_of_class(dataset, grouping.leaders()), has_unknown_entities);
  core::append(dataset.findings, leaks);
  if (leaks.empty()) report(find_formula(rows, context.label_numbers));
}

}  // namespace skewbench::data::audit
