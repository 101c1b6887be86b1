// Whether a data set can be split as a study asks, and what to tell the user where it is split otherwise.
#include "core/error.hpp"
#include "core/text.hpp"
#include "study/splits/dealing.hpp"
#include "study/splits/timeline.hpp"

namespace skewbench::study {
namespace {

using core::Protocol;

void check_draws(const core::Dataset& dataset, const Protocol& protocol) {
  if (protocol.grouped && !dataset.groups_found)
    throw core::Refusal("draws of fixed sizes would split groups. Use folds, or remove the group.");
  if (protocol.grouped && std::ranges::min(count_units(dataset, dataset.all_rows())) < 3)
    throw core::Refusal("a class has too few different rows or entities for a draw. Use folds, or --allow dependent.");
  const std::size_t total = std::size_t{protocol.train} + protocol.tune + protocol.test;
  if (total > dataset.rows())
    throw core::Refusal("train, tune and test take {} rows, and there are {}. Lower them.", total, dataset.rows());
  const std::array<const char*, 3> names{"train", "tune", "test"};
  const std::array<ByClass, 3> sizes = draw_sizes(dataset, protocol);
  for (std::size_t part = 0; part < names.size(); ++part)
    if ((sizes[part][0] == 0) != (sizes[part][1] == 0))
      throw core::Refusal("{} = {} is too few rows to hold both classes. Raise it.", names[part],
                          sizes[part][0] + sizes[part][1]);
}

void check_folds(const core::Dataset& dataset, const Protocol& protocol) {
  const ByClass units = count_units(dataset, dataset.all_rows());
  const std::size_t fewest = std::min(units[0], units[1]);
  if (fewest >= protocol.folds) return;
  const std::string_view kind = fewest == units[1] ? "positive" : "negative";
  const std::string have = protocol.grouped ? fmt::format("{} with {} rows", core::counted(fewest, "group"), kind)
                                            : core::counted(fewest, fmt::format("{} row", kind));
  if (fewest < 2) throw core::Refusal("only {}, which cannot both train and test. Add more of that class.", have);
  throw core::Refusal("only {0}, too few for {1} folds. Use --folds {2}, or split = {{ folds = {2} }} in a study.",
                      have, protocol.folds, fewest);
}

void check_given_folds(const core::Dataset& dataset, const Protocol& protocol) {
  if (protocol.folds < 2) throw core::Refusal("all rows are in one given fold. Give at least two folds.");
  std::vector<ByClass> sizes(protocol.folds);
  for (std::size_t row = 0; row < dataset.rows(); ++row) ++sizes[dataset.folds[row]][dataset.labels[row]];
  for (std::size_t fold = 0; fold < sizes.size(); ++fold)
    if (sizes[fold][0] == 0 || sizes[fold][1] == 0)
      throw core::Refusal("given fold {} of {} has no {} row to test. Merge it with another, or let folds be drawn.",
                          fold + 1, sizes.size(), sizes[fold][1] == 0 ? "positive" : "negative");
}

void check_time_blocks(const core::Dataset& dataset, const Protocol& protocol) {
  const Timeline timeline(dataset, dataset.all_rows());
  const std::uint32_t most = timeline.most_splits(protocol.folds);
  if (most == protocol.folds) return;
  const std::string remedy = most < 2 ? "Set the last rows aside with --holdout."
                                      : fmt::format("Use --folds {0}, or split = {{ folds = {0} }} in a study.", most);
  const auto lacking = find_lacking(timeline.cut(protocol.folds));
  if (!lacking)
    throw core::Refusal("only {}, too few for {} folds and a first block to train on. {}",
                        core::counted(timeline.count_times(), "different time"), protocol.folds, remedy);
  throw core::Refusal("block {} of {} in time has no {} row to {}. {}", lacking->first + 1, protocol.folds + 1,
                      lacking->second == 1 ? "positive" : "negative", lacking->first == 0 ? "train on" : "test",
                      remedy);
}

void check_holdout(const core::Dataset& dataset) {
  ByClass tested{};
  for (std::size_t row = 0; row < dataset.rows(); ++row) tested[dataset.labels[row]] += dataset.held_out[row];
  if (tested[0] == 0 || tested[1] == 0)
    throw core::Refusal("the holdout has no {} row to test. Hold out more rows.",
                        tested[1] == 0 ? "positive" : "negative");
}

// Of the groups, those that some fold both trains on and tests.
std::string describe_crossing(const core::Dataset& dataset, const Protocol& protocol) {
  std::vector<bool> crossing(std::ranges::max(dataset.groups) + 1);
  for (std::uint32_t fold = 0; fold < protocol.folds; ++fold) {
    const Partition outer = outer_split(dataset, protocol, {.fold = fold});
    const std::vector<ByClass> trained = group_sizes(dataset, outer.train);
    for (const std::uint32_t row : outer.test)
      if (std::ranges::max(trained[dataset.groups[row]]) > 0) crossing[dataset.groups[row]] = true;
  }
  const auto count = std::ranges::count(crossing, true);
  return fmt::format("{} of the {} groups cross{} the cut between training and test rows{}.", count, crossing.size(),
                     count == 1 ? "es" : "", count > 0 ? ", so the scores are not those of unseen groups" : "");
}

}  // namespace

Protocol settle_protocol(const core::Dataset& dataset, Protocol protocol) {
  if (!dataset.held_out.empty()) {
    check_holdout(dataset);
    return {Protocol::Scheme::holdout, 1, 1};
  }
  if (!dataset.times.empty()) {
    if (protocol.kind == Protocol::Scheme::draws)
      throw core::Refusal("draws of fixed sizes would mix up the times. Use folds, or remove the time.");
    check_time_blocks(dataset, protocol);
    return {Protocol::Scheme::time_blocks, protocol.folds, 1};
  }
  if (!dataset.folds.empty()) protocol = {Protocol::Scheme::given_folds, std::ranges::max(dataset.folds) + 1, 1};
  protocol.grouped = !dataset.groups.empty() && (dataset.folds.empty() || !dataset.groups_found);
  if (protocol.kind == Protocol::Scheme::folds && dataset.groups_found)
    protocol.folds = std::min<std::size_t>(protocol.folds, std::ranges::min(count_units(dataset, dataset.all_rows())));
  if (protocol.kind == Protocol::Scheme::folds) check_folds(dataset, protocol);
  if (protocol.kind == Protocol::Scheme::given_folds) check_given_folds(dataset, protocol);
  if (protocol.kind == Protocol::Scheme::draws) check_draws(dataset, protocol);
  return protocol;
}

std::vector<std::string> protocol_notices(const core::Dataset& dataset, const Protocol& protocol) {
  std::vector<std::string> notices;
  if (protocol.kind == Protocol::Scheme::given_folds)
    notices.push_back(fmt::format("its own {} folds are used, once, in place of drawn ones.", protocol.folds));
  if (protocol.kind == Protocol::Scheme::time_blocks)
    notices.push_back(
        fmt::format("its rows are cut into {} blocks in time, once; each but the first is tested after training on all "
                    "earlier ones.",
                    protocol.folds + 1));
  if (protocol.kind == Protocol::Scheme::holdout)
    notices.push_back(fmt::format("its holdout of {} is tested, once, in place of folds.",
                                  core::counted(std::ranges::count(dataset.held_out, 1), "row")));
  if (protocol.kind == Protocol::Scheme::folds && dataset.groups_found &&
      protocol.folds == std::ranges::min(count_units(dataset, dataset.all_rows())))
    notices.push_back(
        fmt::format("the rare class has only {0} different rows or entities, so there are {0} folds.", protocol.folds));
  if (!dataset.groups.empty() && !dataset.groups_found && !protocol.grouped)
    notices.push_back(describe_crossing(dataset, protocol));
  return notices;
}

std::string explain_fewer_inner_splits(const core::Dataset& dataset, std::uint32_t count, std::uint32_t wanted) {
  constexpr std::string_view remedy = "Leave nothing to tune, as in --classifier svm:C=1,threshold=0,calibrate=none";
  const std::string_view unit = dataset.groups.empty() ? "row" : "group";
  if (count == 0 && dataset.times.empty())
    throw core::Refusal("the rare class has only one {} to train on, too few to tune on inner folds. {}.", unit,
                        remedy);
  if (count == 0)
    throw core::Refusal(
        "the earliest training rows cannot be cut in time with both classes on each side, so nothing can be tuned. {}, "
        "or use fewer folds.",
        remedy);
  if (dataset.times.empty())
    return fmt::format(
        "the rare class has as few as {0} {1}s to train on, so tuning there uses {0} inner folds in place of {2}.",
        count, unit, wanted);
  return fmt::format("each block in time needs both classes, so tuning uses as few as {} in place of {}.",
                     core::counted(count, "inner fold"), wanted);
}

}  // namespace skewbench::study
