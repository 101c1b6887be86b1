#include "report/sections/classes.hpp"

#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

Table recall_table(const Analysis& study, std::size_t dataset, const Indices& methods) {
  const core::DatasetInfo& info = study.dataset_info(dataset);
  Table table = table_of_methods(study, methods, "recall-" + slug(info.name),
                                 "Recall by class on " + study.dataset_name(dataset) + optimism(study));
  for (const std::size_t k : up_to(info.classes.size()))
    add_column(table, fmt::format("{} ({})", info.classes[k], info.class_rows[k]), [&](std::size_t place) {
      const ClassOutcome& one = study.outcomes[dataset][methods[place]].classes[k];
      return one.never_found() ? TableCell("never", Tone::failure) : TableCell(number(one.recall(), 2));
    });
  table.notes = {
      "The share of each class's test rows that a method finds, over all splits. In brackets is the size of the "
      "class."};
  return table;
}

}  // namespace

std::string class_names(std::span<const std::string> names, const Indices& which) {
  return listed(mapped(which, [&](std::size_t k) { return '"' + names[k] + '"'; }), most_class_names);
}

Table confusion_table(const stats::ConfusionMatrix& matrix, std::span<const std::string> names, std::string title) {
  Table table{.id = "confusion", .title = std::move(title), .columns = {{"True class", false}}};
  for (const std::string& name : names) table.rows.push_back({name});
  const bool whole = std::ranges::all_of(matrix.cells, [](double cell) { return cell == std::floor(cell); });
  for (const std::size_t called : up_to(matrix.classes))
    add_column(table, names[called], [&](std::size_t label) {
      const double cell = matrix.at(label, called);
      return whole || cell == 0 ? number(cell, 0) : three_digits(cell);
    });
  table.notes = {"Each column counts the rows that were predicted as that class."};
  return table;
}

Document class_tables(const Analysis& study) {
  Document document;
  for (const std::size_t dataset : study.datasets()) {
    const core::DatasetInfo& info = study.dataset_info(dataset);
    const Indices methods = study.complete_on(dataset);
    if (info.classes.empty() || methods.empty()) continue;
    document.emplace_back(recall_table(study, dataset, methods));
    const Indices& best = study.leading().within[dataset].best;
    const std::size_t shown = best.empty() ? methods[0] : best[0];
    Table matrix = confusion_table(
        study.outcomes[dataset][shown].matrix, info.classes,
        fmt::format("Confusion matrix of {} on {}", study.method_name(shown), study.dataset_name(dataset)));
    matrix.id += '-' + slug(info.name);
    matrix.notes = {prose({matrix.notes[0], info.weighted ? "Their weights are" : "They are", "summed over all splits.",
                           only_if(methods.size() > 1, "This is the best method there.")})};
    document.emplace_back(std::move(matrix));
  }
  return document;
}

std::string measuring_sentences(const Analysis& study) {
  return prose(
      {only_if(
           study.has_more_classes(),
           "With more than two classes, a mean or product runs over the classes that have test rows in the split, and "
           "the AUC is that of Hand and Till (2001)."),
       only_if(std::ranges::any_of(study.outline.datasets, &core::DatasetInfo::weighted),
               "Each row counts by its weight, in training and in every metric.")});
}

}  // namespace skewbench::report
