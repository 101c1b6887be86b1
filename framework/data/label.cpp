// Which rows are positive.
#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/classes.hpp"
#include "data/totals.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Why the classes will not do.
std::string fault_of(const Grid& grid, const Classes& classes) {
  if (classes.empty()) return "is empty. Fill it in, or name another with --target.";
  if (classes.size() == 1 && classes[0].count + 1 < grid.rows())
    return fmt::format(
        "has only one class, {}, and is blank or counts as missing in the other {} rows. If those are the negatives, "
        "fill them in, and leave their code out of --missing.",
        describe(classes), grid.rows() - classes[0].count);
  if (classes.size() == 1)
    return fmt::format("has only one class, {}. Add rows of the other, or name another column with --target.",
                       describe(classes));
  if (are_counts(classes) && (classes.size() > 3 || classes.back().count > 1))
    return fmt::format(
        "holds counts or numbered classes: {}. Give --positive '>0' for all but 0, or --positive VALUE for one against "
        "the rest, or name another column with --target.",
        describe(classes));
  if (classes.size() > limits::words || (classes.size() > 20 && 2 * classes.size() > grid.rows()))
    return fmt::format(
        "has {}{} different values, so it holds no classes. Divide numbers in two with a comparison such as --positive "
        "'>10', or name another column with --target.",
        classes.size() > limits::words ? "over " : "", std::min(classes.size(), limits::words));
  const Class& rarest = classes.back();
  std::string doubt;
  if (rarest.count == 1)
    doubt = fmt::format(" {} is on line {} alone: correct it if it is a slip{}.", shown(rarest.name),
                        grid.origins[rarest.first_row].line,
                        rarest.first_row == 0 && !grid.header.named ? ", or give --header yes if it is a name" : "");
  return fmt::format(
      "has {} classes: {}.{} Set one or more against the rest with --positive VALUE, or name another column with "
      "--target.",
      classes.size(), describe(classes), doubt);
}

// Above 0 for a name that usually marks the class of interest, below 0 for its opposite.
int leaning(const Class& one) {
  const std::string name = folded(one.name);
  if (among(name, {"positive", "pos", "yes", "y", "true", "t", "1"})) return 1;
  return among(name, {"negative", "neg", "no", "n", "false", "0", "-1"}) ? -1 : 0;
}

std::size_t rare_class(const Classes& two, core::Findings& findings) {
  if (two[0].count == two[1].count) {
    const auto rank = [](const Class& one) { return std::pair(leaning(one), folded(one.name)); };
    const std::size_t chosen = rank(two[0]) > rank(two[1]) ? 0 : 1;
    findings.push_back(
        {"label", fmt::format("The classes are equally common; {} is taken as positive. --positive changes that.",
                              shown(two[chosen].name))});
    return chosen;
  }
  if (leaning(two[1]) < 0)
    findings.push_back(
        {"label",
         fmt::format("The rare class is named {}, and is taken as positive. For the other, give --positive {}.",
                     shown(two[1].name), core::shell_word(two[0].name))});
  return 1;
}

// Beside a single class, a word such as "NA" or "null" can only be the other one. So can a blank, if most rows have it.
void promote_missing_word(Grid& grid, std::size_t target, core::Findings& findings) {
  CellParser& column = grid.parsers[target];
  std::vector<std::string> gaps;
  for (const auto& [text, cell] : column.known)
    if (is_gap(cell)) gaps.push_back(text);
  if (gaps.size() != 1 || classes_of(grid, target, 1).size() != 1) return;
  if (!among(gaps[0], {"na", "n/a", "null"}) && !is_ticked(grid, target)) return;
  const double word = column.add_word(gaps[0]);
  for (std::size_t row = 0; row < grid.rows(); ++row)
    if (is_gap(grid.at(row, target))) grid.at(row, target) = word;
  findings.push_back({"label", fmt::format("{} is taken as a class, since there is only one other.",
                                           gaps[0].empty() ? "A blank label" : "The label " + shown(gaps[0]))});
}

// Merges spellings where that leaves two classes, and says so.
Classes read_classes(Grid& grid, std::size_t target, std::size_t most, core::Findings& findings) {
  Classes classes = classes_of(grid, target, most);
  if (grid.parsers[target].words.empty()) return classes;
  const auto meanings = by_meaning(classes);
  if (classes.size() <= 2 || meanings.size() == classes.size()) return classes;
  std::vector<std::string> variants;
  std::unordered_map<std::uint64_t, double> usual;
  for (const Class& one : classes) {
    const Class* meant = meanings.at(folded(one.name));
    usual[bits_of(one.cell)] = meant->cell;
    if (meant != &one) variants.push_back(one.name);
  }
  if (meanings.size() > 2) {
    findings.push_back(
        {"label", fmt::format("The labels {} differ from others only in form, but count as classes of their own.",
                              listed(variants))});
    return classes;
  }
  for (std::size_t row = 0; row < grid.rows(); ++row)
    if (const auto found = usual.find(bits_of(grid.at(row, target))); found != usual.end())
      grid.at(row, target) = found->second;
  Classes merged = classes_of(grid, target, limits::words);
  findings.push_back({"label", fmt::format("Merged other spellings of the labels ({}), which leaves {}.",
                                           listed(variants), describe(merged))});
  return merged;
}

bool holds_sums(const Grid& grid, std::size_t row) {
  const auto cells = [&](std::size_t at) { return std::span(grid.cells).subspan(at * grid.width(), grid.width()); };
  ColumnSums sums(grid.width());
  for (std::size_t above = row; above-- > 0 && grid.origins[above].file == grid.origins[row].file;)
    sums.add(cells(above));
  return sums.are_in(cells(row));
}

// A row of totals holds the sums, or has a word for totals first, which no other row has there.
bool is_summary(const Grid& grid, std::size_t row, std::size_t target, const std::vector<bool>& totals) {
  if (holds_sums(grid, row)) return true;
  std::size_t j = 0;
  while (j + 1 < grid.width() && is_gap(grid.at(row, j))) ++j;
  const double cell = grid.at(row, j);
  if (j == target || !grid.parsers[j].declared.empty() || !is_word(cell) || !is_summary_word(grid.text(j, cell)))
    return false;
  for (std::size_t other = 0; other < row; ++other)
    if (bits_of(grid.at(other, j)) == bits_of(cell) && !totals[other]) return false;
  return true;
}

// Marks those that end each file. Their label is a sum too, which must not pass for a class or a count.
std::vector<bool> find_totals(Grid& grid, std::size_t target, core::Findings& findings) {
  std::vector<bool> totals(grid.rows());
  for (std::size_t end = 1; end <= grid.rows(); ++end) {
    if (end < grid.rows() && grid.origins[end].file == grid.origins[end - 1].file) continue;
    std::size_t row = end;
    for (; row > 1 && !totals[row - 1] && is_summary(grid, row - 1, target, totals); --row) {
      totals[row - 1] = true;
      grid.at(row - 1, target) = gap;
    }
    if (row < end)
      findings.push_back({"label", fmt::format("Skipped {} of totals, the first on line {}.",
                                               core::counted(end - row, "row"), grid.origins[row].line)});
  }
  return totals;
}

// Moves the classes that --positive names to the front, and gives their number. A class that is spelt like a comparison
// is that class.
std::size_t select_classes(const Grid& grid, Classes& classes, Origin& origin) {
  const std::string start =
      fmt::format("{}: --positive: the label's column {}", grid.source, shown(grid.name(origin.target)));
  auto& [named, comparisons] = origin.rule;
  for (const std::string& value : origin.options.positive) {
    const Class* one = find_class(classes, value);
    if (one == nullptr && !satisfies(0, value))
      throw core::Refusal("{} has no class {}. Choose from: {}.", start, shown(value), describe(classes));
    std::vector<std::string>& list = one != nullptr ? named : comparisons;
    if (const std::string& text = one != nullptr ? one->name : value; std::ranges::count(list, text) == 0)
      list.push_back(text);
  }
  const auto rest = std::ranges::stable_partition(classes, [&](const Class& one) {
    const std::optional<bool> chosen = is_positive(origin.rule, one.name, number_of(grid, one));
    if (chosen) return *chosen;
    throw core::Refusal(
        "{}: {} is not a number, so it cannot be compared. Correct it, or count it as missing with --missing.",
        grid.place(one.first_row, origin.target), shown(one.name));
  });
  if (rest.empty() || rest.size() == classes.size())
    throw core::Refusal("{} would have no {} row. It holds {}.", start, rest.empty() ? "negative" : "positive",
                        describe(classes));
  return classes.size() - rest.size();
}

// The first `count` classes are the positive ones.
void name_classes(const Classes& classes, std::size_t count, core::Dataset& dataset, Origin& origin) {
  if (origin.rule.comparisons.empty() && count == 1) origin.rule = {};
  std::vector<std::string> names = origin.rule.classes;
  names.insert(names.end(), origin.rule.comparisons.begin(), origin.rule.comparisons.end());
  origin.against_rest = classes.size() > count + 1;
  dataset.positive = names.empty() ? classes[0].name : core::join(names, " or ");
  dataset.negative = origin.against_rest ? "not " + dataset.positive : classes.back().name;
  origin.labels = {names.empty() ? dataset.negative : classes[count].name, classes[0].name};
}

void label_rows(Grid& grid, std::size_t target, std::span<const Class> positive, const std::vector<bool>& totals,
                core::Dataset& dataset) {
  std::unordered_set<std::uint64_t> positives;
  for (const Class& one : positive) positives.insert(bits_of(one.cell));
  std::vector<bool> labelled(grid.rows());
  core::Rows lines;  // of the rows without a label
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const double cell = grid.at(row, target);
    if (is_gap(cell) && !totals[row]) lines.push_back(grid.origins[row].line);
    if (is_gap(cell) || totals[row]) continue;
    labelled[row] = true;
    dataset.labels.push_back(positives.contains(bits_of(cell)) ? 1 : 0);
    dataset.row_numbers.push_back(static_cast<std::uint32_t>(row + 1));
  }
  if (!lines.empty())
    dataset.findings.push_back({"label", fmt::format("Left out {} with a missing label, the first on line {}.",
                                                     core::counted(lines.size(), "row"), lines[0])});
  grid.filter(labelled);
}

}  // namespace

void take_labels(Grid& grid, Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  Origin& origin = loaded.origin;
  const std::vector<std::string>& positive = origin.options.positive;
  const Target target = find_target(grid, positive);
  origin.target = target.column;
  grid.roles[target.column] = Role::target;
  dataset.target = grid.name(target.column);
  if (!target.reason.empty()) {
    std::string text = fmt::format("The label is taken from {}, {}.{}", shown(dataset.target), target.reason,
                                   target.rivals.empty() ? " If it is another, give --target." : target.rivals);
    target.doubtful ? loaded.warn("label", std::move(text)) : dataset.findings.push_back({"label", std::move(text)});
  }

  const std::vector<bool> totals = find_totals(grid, target.column, dataset.findings);
  promote_missing_word(grid, target.column, dataset.findings);
  const bool compares =
      std::ranges::any_of(positive, [](const std::string& value) { return satisfies(0, value).has_value(); });
  const std::size_t most = compares ? grid.rows() : limits::words;
  Classes classes = read_classes(grid, target.column, most, dataset.findings);
  if (classes.size() < 2 || classes.size() > (positive.empty() ? 2 : most))
    throw core::Refusal("{}: the label's column {} {}{}", grid.source, shown(dataset.target), fault_of(grid, classes),
                        target.rivals);
  const bool counts = are_counts(classes);
  if (positive.empty()) std::swap(classes[0], classes[rare_class(classes, dataset.findings)]);
  const std::size_t count = positive.empty() ? 1 : select_classes(grid, classes, origin);
  name_classes(classes, count, dataset, origin);

  label_rows(grid, target.column, std::span(classes).first(count), totals, dataset);
  if (2 * dataset.positives() > dataset.rows())
    loaded.warn(
        "label",
        fmt::format(
            "The positive class is the majority, with {} of {} rows, so a sampler has little or nothing to do.{}",
            dataset.positives(), dataset.rows(), counts ? " For the rows with a count, give --positive '>0'." : ""));
}

}  // namespace skewbench::data
