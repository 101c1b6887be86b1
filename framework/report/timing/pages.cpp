#include "report/timing.hpp"

#include <cmath>

#include "core/files.hpp"
#include "core/install.hpp"
#include "render/chart.hpp"
#include "report/phrases.hpp"

namespace skewbench::report {
namespace {

std::string figure_name(std::size_t set) { return fmt::format("timing-{}", set + 1); }

// By method. One that failed has no number, and passes that on to whatever is computed from it.
using Totals = std::vector<double>;

Totals totals_of(const TimedSet& set) {
  return mapped(set.methods, [&](const TimedMethod& method) {
    double seconds = 0;
    for (const std::size_t index : method.growths) {
      const Timing& largest = set.growths[index].timings.back();
      seconds += largest.status == core::Status::ok ? largest.median : NAN;
    }
    return seconds;
  });
}

Totals ratios_to_fastest(const Totals& totals) {
  double fastest = HUGE_VAL;
  for (const double total : totals) fastest = std::fmin(fastest, total);
  return mapped(totals, [&](double total) { return total / fastest; });
}

// The b of the least-squares line log(median) = a + b log(rows). No number with fewer than two figures.
double exponent(const Growth& growth) {
  const auto timed =
      where(growth.timings, [](const Timing& one) { return one.status == core::Status::ok && one.median > 0; });
  const double centre = stats::mean(mapped(timed, [](const Timing& one) { return std::log(one.rows); }));
  double covariance = 0;
  double variance = 0;
  for (const Timing& timing : timed) {
    covariance += (std::log(timing.rows) - centre) * std::log(timing.median);
    variance += std::pow(std::log(timing.rows) - centre, 2);
  }
  return covariance / variance;
}

TableCell timing_cell(double value) {
  return std::isfinite(value) ? three_digits(value) : TableCell("n/a", Tone::absent);
}
std::string timing_field(double value) { return std::isfinite(value) ? core::format_number(value) : ""; }

// Its times are partly an interpreter's, and so say little of the method beside a compiled one.
std::string marked(const std::string& name, bool in_python) { return in_python ? name + " (Python)" : name; }

std::vector<TableCell> table_row(const Growth& growth) {
  std::vector<TableCell> row{marked(growth.method, growth.in_python)};
  const Timing* largest = nullptr;
  for (const Timing& timing : growth.timings) {
    if (timing.status != core::Status::ok) {
      row.emplace_back(std::string(core::name(timing.status)), TableCell::Tone::failure);
      continue;
    }
    row.emplace_back(fmt::format("{} ± {}", three_digits(1e3 * timing.median), three_digits(1e3 * timing.spread)));
    largest = &timing;
  }
  row.push_back(std::isfinite(exponent(growth)) ? number(exponent(growth), 2) : timing_cell(NAN));
  for (const auto bytes : {&Timing::peak_bytes, &Timing::added_bytes})
    row.push_back(largest != nullptr ? number(largest->*bytes / 0x1p20, 1) : timing_cell(NAN));
  return row;
}

Table stage_table(const TimedSet& set, std::size_t index, std::string_view stage) {
  Table table{.id = fmt::format("{}-{}", figure_name(index), stage),
              .title = fmt::format("Milliseconds to {} on {}, by training rows", stage, set.name),
              .columns = {{stage == "resample" ? "Sampler" : "Method", false}}};
  for (const std::size_t size : set.sizes) table.columns.push_back({std::to_string(size)});
  table.columns.insert(table.columns.end(), {{"Exponent"}, {"Peak MB"}, {"Added MB"}});
  for (const Growth& growth : set.growths)
    if (growth.stage == stage) table.rows.push_back(table_row(growth));
  if (stage == "score")
    table.notes.push_back(fmt::format("Each call scores the same {}.", core::counted(set.test_rows, "test row")));
  return table;
}

Table total_table(const TimedSet& set, std::size_t index) {
  Table table{.id = figure_name(index) + "-total",
              .title = fmt::format("Milliseconds in all on {}, with {} training rows", set.name, set.sizes.back()),
              .columns = {{"Method", false}, {"Total"}, {"Ratio to the fastest"}}};
  const Totals totals = totals_of(set);
  const Totals ratios = ratios_to_fastest(totals);
  for (std::size_t i = 0; i < totals.size(); ++i)
    table.rows.push_back(
        {marked(set.methods[i].name, set.methods[i].in_python), timing_cell(1e3 * totals[i]), timing_cell(ratios[i])});
  return table;
}

// A sum is mostly its largest set; in the geometric mean each set counts alike.
Table overall_table(const std::vector<TimedSet>& sets) {
  Table table{.id = "timing-all",
              .title = "Milliseconds in all, with the most training rows",
              .columns = {{"Data set", false}}};
  for (const TimedMethod& method : sets.front().methods)
    table.columns.push_back({marked(method.name, method.in_python)});
  const auto add_row = [&](const std::string& name, const Totals& values, double factor) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell(name));
    for (const double value : values) row.push_back(timing_cell(factor * value));
  };
  Totals sums(sets.front().methods.size(), 0.0);
  Totals means(sums.size(), 1.0);
  for (const TimedSet& set : sets) {
    const Totals totals = totals_of(set);
    add_row(set.name, totals, 1e3);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += totals[i];
      means[i] *= std::pow(totals[i], 1 / static_cast<double>(sets.size()));
    }
  }
  add_row("Sum", sums, 1e3);
  add_row("Ratio of sums", ratios_to_fastest(sums), 1);
  add_row("Typical ratio", ratios_to_fastest(means), 1);
  table.notes.emplace_back(
      "Ratios are to the fastest method. The typical ratio compares geometric means over the data sets.");
  return table;
}

Figure growth_figure(const TimedSet& set, std::size_t index) {
  std::vector<std::string> labels;  // a method keeps its style from panel to panel
  std::vector<Panel> panels;
  for (const std::string_view stage : timed_stages) {
    Panel panel{std::string(stage), {"Training rows", true}, {"Milliseconds", true}};
    for (const Growth& growth : set.growths) {
      if (growth.stage != stage) continue;
      const std::size_t style = place_of(labels, growth.method);
      add_once(labels, growth.method);
      Trace& line = panel.traces.emplace_back(Trace{marked(growth.method, growth.in_python), style});
      for (const Timing& timing : growth.timings)
        if (timing.status == core::Status::ok)
          line.points.push_back({static_cast<double>(timing.rows), 1e3 * timing.median});
    }
    if (!panel.traces.empty()) panels.push_back(std::move(panel));
  }
  const std::string caption =
      fmt::format("Median time against training rows on {}; both axes are logarithmic", set.name);
  return {figure_name(index), caption, draw_chart(caption, panels)};
}

Document compose(const Timings& timings) {
  std::vector<std::string> machine{"Skewbench " + core::version(), core::cpu_name()};
  machine.insert(machine.end(), timings.provenance.begin(), timings.provenance.end());
  Document document{Heading{"Timing", 1}};
  for (std::size_t index = 0; index < timings.sets.size(); ++index) {
    const TimedSet& set = timings.sets[index];
    document.emplace_back(Heading{fmt::format("{} ({})", set.name, core::counted(set.features, "feature"))});
    for (const std::string_view stage : timed_stages)
      if (Table table = stage_table(set, index, stage); !table.rows.empty()) document.emplace_back(std::move(table));
    document.emplace_back(total_table(set, index));
    document.emplace_back(growth_figure(set, index));
  }
  if (timings.sets.size() > 1) append(document, {Heading{"All data sets"}, overall_table(timings.sets)});
  document.emplace_back(Paragraph{fmt::format(
      "A time is the median ± the median absolute deviation of {} calls, made one at a time with no shared work, after "
      "one that warms up. A total is the sum of a method's stages. Rows are "
      "counted before sampling, and time grows as rows to the power of the exponent. Peak is the resident memory of "
      "the whole process at the largest size, and added is the part of it that came during the call.",
      timings.runs)});
  document.emplace_back(Paragraph{core::join(machine, "; ") + '.'});
  return document;
}

std::string to_csv(const Timings& timings) {
  std::string text =
      "dataset,method,stage,rows,test_rows,status,reason,runs,median_seconds,sd_seconds,min_seconds,"
      "max_seconds,cpu_seconds,peak_bytes,added_bytes,exponent,python\n";
  for (const TimedSet& set : timings.sets) {
    for (const Growth& growth : set.growths) {
      for (const Timing& t : growth.timings) {
        const std::string figures = t.status != core::Status::ok
                                        ? ",,,,,,,"
                                        : fmt::format("{},{},{},{},{},{},{},{}", timings.runs, t.median, t.deviation,
                                                      t.fastest, t.slowest, t.cpu_seconds, t.peak_bytes, t.added_bytes);
        text += fmt::format("{},{},{},{},{},{},{},{},{},{:d}\n", core::csv_field(set.name),
                            core::csv_field(growth.method), growth.stage, t.rows, set.test_rows, core::name(t.status),
                            core::csv_field(t.reason), figures, timing_field(exponent(growth)), growth.in_python);
      }
    }
  }
  return text;
}

std::string totals_csv(const Timings& timings) {
  std::string text = "dataset,method,rows,total_seconds,ratio_to_fastest,python\n";
  for (const TimedSet& set : timings.sets) {
    const Totals totals = totals_of(set);
    const Totals ratios = ratios_to_fastest(totals);
    for (std::size_t i = 0; i < totals.size(); ++i)
      text += fmt::format("{},{},{},{},{},{:d}\n", core::csv_field(set.name), core::csv_field(set.methods[i].name),
                          set.sizes.back(), timing_field(totals[i]), timing_field(ratios[i]), set.methods[i].in_python);
  }
  return text;
}

std::filesystem::path figure_file(const std::string& name) { return "figures/" + name + ".svg"; }

}  // namespace

std::vector<std::filesystem::path> timing_files(const std::filesystem::path& folder, std::size_t sets) {
  std::vector<std::filesystem::path> files;
  for (const char* name : {"timing.csv", "timing-totals.csv", "timing.json", "timing.md", "timing.tex", "timing.html"})
    files.push_back(folder / name);
  for (std::size_t index = 0; index < sets; ++index) files.push_back(folder / figure_file(figure_name(index)));
  return files;
}

std::string write_timings(const Timings& timings, const std::filesystem::path& folder, std::size_t width) {
  Document document = compose(timings);
  std::string terminal = to_terminal(document, width);
  if (!timings.notices.empty()) append(document, {Heading{"Notices"}, Bullets{timings.notices}});
  core::write_file(folder / "timing.csv", to_csv(timings));
  core::write_file(folder / "timing-totals.csv", totals_csv(timings));
  core::write_file(folder / "timing.json", timings.json);
  core::write_file(folder / "timing.md", to_markdown(document));
  core::write_file(folder / "timing.tex", to_latex(document));
  core::write_file(folder / "timing.html", to_html(document, "Timing"));
  for (const Block& block : document)
    if (const auto* figure = std::get_if<Figure>(&block))
      core::write_file(folder / figure_file(figure->name), figure->svg);
  return terminal;
}

}  // namespace skewbench::report
