// The table of the data sets.
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

std::string split_name(const core::Protocol& protocol) {
  const std::string repeats = only_if(protocol.repeats > 1, fmt::format(" × {}", protocol.repeats));
  if (protocol.kind == Scheme::draws)
    return fmt::format("{} / {} / {}{}", protocol.train, protocol.tune, protocol.test, repeats);
  if (protocol.kind == Scheme::holdout) return "holdout";
  if (protocol.kind == Scheme::time_blocks) return core::counted(protocol.folds, "time block");
  if (protocol.kind == Scheme::given_folds) return core::counted(protocol.folds, "given fold") + repeats;
  return core::counted(protocol.folds, protocol.grouped ? "grouped fold" : "fold") + repeats;
}

// Each sampler and fact once, in the order of the methods.
std::vector<std::pair<std::string, std::string>> sampler_facts(const Analysis& study) {
  std::vector<std::pair<std::string, std::string>> all;
  for (const std::size_t method : study.methods())
    for (const std::vector<Outcome>& outcomes : study.outcomes)
      for (const FactValues& fact : outcomes[method].facts)
        if (fact.of_sampler) add_once(all, std::pair(study.method_info(method).sampler.name, fact.name));
  return all;
}

Table sizes_table(const Analysis& study, const std::vector<std::string>& names) {
  const bool more = study.has_more_classes();
  Table table{.id = "datasets",
              .title = "Data sets",
              .notes = {fmt::format("Imbalance is the number of {}.", imbalance_words(study))}};
  table.columns = {{"Data set", false},
                   {"Features"},
                   {more ? "Smallest class" : "Positives"},
                   {more ? "Largest class" : "Negatives"},
                   {"Imbalance"},
                   {"Classes"},
                   {"Rows"}};
  if (!more) table.columns.resize(5);
  for (const std::size_t dataset : study.datasets()) {
    const core::DatasetInfo& info = study.dataset_info(dataset);
    std::vector<std::uint64_t> sizes = info.class_rows;
    if (sizes.empty()) sizes = {info.positives, info.rows - info.positives};
    if (more) std::ranges::sort(sizes);
    std::vector<TableCell>& row = table.rows.emplace_back(1, names[dataset]);
    if (sizes.front() > 0 && sizes.back() > 0)
      row.insert(row.end(), {std::to_string(info.features), std::to_string(sizes.front()), std::to_string(sizes.back()),
                             number(imbalance(info), 2), std::to_string(sizes.size()), std::to_string(info.rows)});
    row.resize(table.columns.size(), "–");
  }
  return table;
}

void add_difficulty(Table& table, const Analysis& study) {
  const auto known = [&](std::size_t dataset) { return study.dataset_info(dataset).difficulty.examined > 0; };
  if (std::ranges::none_of(study.datasets(), known)) return;
  using core::Difficulty;
  const auto add = [&](const char* heading, double Difficulty::*share) {
    add_column(table, heading, [&](std::size_t dataset) {
      return known(dataset) ? number(study.dataset_info(dataset).difficulty.*share, 2) : "–";
    });
  };
  add("Safe", &Difficulty::safe);
  add("Borderline", &Difficulty::borderline);
  add("Rare", &Difficulty::rare);
  add("Outlier", &Difficulty::outlier);
  add("Overlap", &Difficulty::overlap);
  table.notes[0] +=
      " Safe, borderline, rare and outlier are the shares of the positives with 4–5, 2–3, 1 and 0 of their own class "
      "among their 5 nearest rows. Overlap is 1 / (1 + the largest Fisher ratio of a feature)." +
      only_if(study.has_more_classes(), " The positives are the rows of every class but the largest.");
}

}  // namespace

const char* imbalance_words(const Analysis& study) {
  return study.has_more_classes() ? "rows of the largest class per row of the smallest" : "negatives per positive";
}

Table brief_dataset_table(const Analysis& study) {
  Table table = sizes_table(study, brief_dataset_names(study));
  add_difficulty(table, study);
  return table;
}

Table dataset_table(const Analysis& study) {
  Table table = sizes_table(study, mapped(study.datasets(), [&](std::size_t one) { return study.dataset_name(one); }));
  add_column(table, "Split", [&](std::size_t dataset) {
    const core::DatasetInfo& info = study.dataset_info(dataset);
    return info.state == State::present ? split_name(info.protocol) : absence(study, dataset, 0);
  });
  add_column(table, "Label", [&](std::size_t dataset) {
    const core::DatasetInfo& info = study.dataset_info(dataset);
    return info.target.empty() ? "–" : prose({info.target, only_if(info.classes.empty(), info.positive)}, " = ");
  });
  table.columns.back().numeric = false;
  table.notes[0] += " Split gives the folds, or the training / tuning / test rows, × the repeats.";

  const auto facts = sampler_facts(study);
  for (const auto& fact : facts)
    add_column(table, shown_name(study.outline, fact.first) + ' ' + fact_title(fact.second),
               [&](std::size_t dataset) { return fact_text(study.find_fact(dataset, fact.first, fact.second)); });
  if (!facts.empty())
    table.notes[0] +=
        fmt::format(" What a sampler reports is given as mean ± standard deviation over the {}s.", split_noun(study));
  add_difficulty(table, study);
  drop_blank_columns(table);
  return table;
}

}  // namespace skewbench::report
