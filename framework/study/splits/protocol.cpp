// Whether a data set can be split as a study asks, and what to tell the user where it is split otherwise.
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"
#include "study/splits/dealing.hpp"
#include "study/splits/timeline.hpp"

namespace skewbench::study {
namespace {

using core::Protocol;

// What a part with only this class has, to follow "has".
std::string only_class(const core::Dataset& dataset, std::size_t label) {
  if (dataset.class_count() == 2) return label == 0 ? "no positive row" : "no negative row";
  return "only the class " + formats::shown(dataset.classes[label]);
}

// The one class that has rows, if there are not several.
std::optional<std::size_t> single_class(const ByClass& sizes) {
  if (std::ranges::count(sizes, 0) + 1 < std::ssize(sizes)) return std::nullopt;
  return std::ranges::max_element(sizes) - sizes.begin();
}

// The side that limits the number of folds.
std::string_view scarcer_side(const core::Dataset& dataset, const core::Rows& rows) {
  if (dataset.class_count() == 2) return "the rare class has";
  const auto units = count_units(dataset, rows);
  return units[0] < units[1] ? "the largest class has" : "the classes beside the largest have";
}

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
    if (const auto label = single_class(sizes[part]); label && sizes[part][*label] > 0)
      throw core::Refusal("{} = {} is too few rows to hold {} classes. Raise it.", names[part], sizes[part][*label],
                          dataset.class_count() == 2 ? "both" : "two");
}

void check_folds(const core::Dataset& dataset, const Protocol& protocol) {
  const auto units = count_units(dataset, dataset.all_rows());
  const std::size_t fewest = std::min(units[0], units[1]);
  if (fewest >= protocol.folds) return;
  const std::string_view kind = fewest == units[1] ? "positive" : "negative";
  std::string have = "only " + (protocol.grouped ? fmt::format("{} with {} rows", core::counted(fewest, "group"), kind)
                                                 : core::counted(fewest, fmt::format("{} row", kind)));
  if (dataset.class_count() > 2)
    have = fmt::format("{} only {}", scarcer_side(dataset, dataset.all_rows()),
                       core::counted(fewest, protocol.grouped ? "group" : "row"));
  if (fewest < 2) throw core::Refusal("{}, which cannot both train and test. Add more of that class.", have);
  throw core::Refusal("{0}, too few for {1} folds. Use --folds {2}, or split = {{ folds = {2} }} in a study.", have,
                      protocol.folds, fewest);
}

void check_given_folds(const core::Dataset& dataset, const Protocol& protocol) {
  if (protocol.folds < 2) throw core::Refusal("all rows are in one given fold. Give at least two folds.");
  std::vector<ByClass> sizes(protocol.folds, ByClass(dataset.class_count()));
  for (std::size_t row = 0; row < dataset.rows(); ++row) ++sizes[dataset.folds[row]][dataset.labels[row]];
  for (std::size_t fold = 0; fold < sizes.size(); ++fold)
    if (const auto label = single_class(sizes[fold]))
      throw core::Refusal("given fold {} of {} has {} to test. Merge it with another, or let folds be drawn.", fold + 1,
                          sizes.size(), only_class(dataset, *label));
}

void check_time_blocks(const core::Dataset& dataset, const Protocol& protocol) {
  const Timeline timeline(dataset, dataset.all_rows());
  const std::uint32_t most = timeline.most_splits(protocol.folds);
  if (most == protocol.folds) return;
  const std::string remedy = most < 2 ? "Set the last rows aside with --holdout."
                                      : fmt::format("Use --folds {0}, or split = {{ folds = {0} }} in a study.", most);
  const auto single = find_single_class(timeline.cut(protocol.folds));
  if (!single)
    throw core::Refusal("only {}, too few for {} folds and a first block to train on. {}",
                        core::counted(timeline.count_times(), "different time"), protocol.folds, remedy);
  throw core::Refusal("block {} of {} in time has {} to {}. {}", single->first + 1, protocol.folds + 1,
                      only_class(dataset, single->second), single->first == 0 ? "train on" : "test", remedy);
}

void check_holdout(const core::Dataset& dataset) {
  ByClass tested(dataset.class_count());
  for (std::size_t row = 0; row < dataset.rows(); ++row) tested[dataset.labels[row]] += dataset.held_out[row];
  if (const auto label = single_class(tested))
    throw core::Refusal("the holdout has {} to test. Hold out more rows.", only_class(dataset, *label));
}

// Of the groups, those that some fold both trains on and tests.
std::string describe_crossing(const core::Dataset& dataset, const Protocol& protocol) {
  std::vector<bool> crossing(std::ranges::max(dataset.groups) + 1);
  for (std::uint32_t fold = 0; fold < protocol.folds; ++fold) {
    const Partition outer = outer_split(dataset, protocol, {.fold = fold});
    std::vector<bool> trained(crossing.size());
    for (const std::uint32_t row : outer.train) trained[dataset.groups[row]] = true;
    for (const std::uint32_t row : outer.test)
      if (trained[dataset.groups[row]]) crossing[dataset.groups[row]] = true;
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
    notices.push_back(fmt::format("The {} folds given with the data are used, with no repeats.", protocol.folds));
  if (protocol.kind == Protocol::Scheme::time_blocks)
    notices.push_back(
        fmt::format("The rows are divided into {} blocks in time. Each block but the first is tested once, after "
                    "training on all earlier ones.",
                    protocol.folds + 1));
  if (protocol.kind == Protocol::Scheme::holdout)
    notices.push_back(fmt::format("The holdout of {} is tested once, in place of folds.",
                                  core::counted(std::ranges::count(dataset.held_out, 1), "row")));
  if (protocol.kind == Protocol::Scheme::folds && dataset.groups_found &&
      protocol.folds == std::ranges::min(count_units(dataset, dataset.all_rows())))
    notices.push_back(fmt::format("{1} only {0} different rows or entities, so there are {0} folds.", protocol.folds,
                                  scarcer_side(dataset, dataset.all_rows())));
  if (!dataset.groups.empty() && !dataset.groups_found && !protocol.grouped)
    notices.push_back(describe_crossing(dataset, protocol));
  return notices;
}

std::string explain_fewer_inner_splits(const core::Dataset& dataset, std::uint32_t count, std::uint32_t wanted) {
  constexpr std::string_view remedy = "Leave nothing to tune, as in --classifier svm:C=1,threshold=0,calibrate=none";
  const std::string_view unit = dataset.groups.empty() ? "row" : "group";
  const std::string_view side = scarcer_side(dataset, dataset.all_rows());
  const std::string_view classes = dataset.class_count() == 2 ? "both classes" : "two classes";
  if (count == 0 && dataset.times.empty())
    throw core::Refusal("{} only one {} to train on, too few to tune on inner folds. {}.", side, unit, remedy);
  if (count == 0)
    throw core::Refusal(
        "the earliest training rows cannot be cut in time with {} on each side, so nothing can be tuned. {}, "
        "or use fewer folds.",
        classes, remedy);
  if (dataset.times.empty())
    return fmt::format("{3} as few as {0} {1}s to train on, so tuning there uses {0} inner folds in place of {2}.",
                       count, unit, wanted, side);
  return fmt::format("each block in time needs {}, so tuning uses as few as {} in place of {}.", classes,
                     core::counted(count, "inner fold"), wanted);
}

}  // namespace skewbench::study
