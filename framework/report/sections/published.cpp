// Published figures beside the reproduced ones.
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

using core::Published;

// The decimals that it was published with, and at least two.
int published_decimals(const Published& published) {
  int decimals = 2;
  const auto exact = [&](double value) { return core::parse_number(fmt::format("{:.{}f}", value, decimals)) == value; };
  while (decimals < 6 && !(exact(published.mean) && exact(published.sd.value_or(0)))) ++decimals;
  return decimals;
}

// A published ± is often that of one fold, and nearly any mean lies within it. So the count uses a fixed margin.
constexpr double close_gap = 0.02;

// The published metrics that the study has a figure for, of one method.
struct MethodGaps {
  std::string method;
  std::vector<double> leads{};  // how much better the reproduced figure is
  std::size_t close = 0;
  std::size_t repeated = 0;
  std::size_t unreached = 0;  // of the repeated ones: better than the best repeat, rounded as they are

  void add(const Reproduction& one, bool has_repeats) {
    const double sign = stats::direction(*one.metric);
    leads.push_back(sign * one.gap);
    if (stats::rounded(std::abs(one.gap) - close_gap) <= 0) ++close;
    if (!has_repeats) return;
    ++repeated;
    const double best = sign > 0 ? one.estimate->highest : one.estimate->lowest;
    const double rounding = 0.5 * std::pow(10.0, -published_decimals(one.published));
    if (sign * (one.published.mean - best) > rounding) ++unreached;
  }
};

bool is_repeated(const Analysis& study, const Reproduction& one) {
  return one.estimate != nullptr && study.dataset_info(one.dataset).protocol.repeats > 1;
}

std::vector<MethodGaps> gaps_by_method(const Analysis& study) {
  std::vector<MethodGaps> methods;
  for (const Reproduction& one : study.reproductions) {
    if (one.estimate == nullptr) continue;
    const std::size_t place = place_of(methods, one.published.method, &MethodGaps::method);
    if (place == methods.size()) methods.push_back({one.published.method});
    methods[place].add(one, is_repeated(study, one));
  }
  return methods;
}

Table published_gap_table(const Analysis& study, const std::vector<MethodGaps>& methods) {
  Table table{.id = "published-gaps", .title = "Gaps to the published figures" + optimism(study)};
  table.columns = {{"Method", false},
                   {"Mean gap"},
                   {"Mean absolute gap"},
                   {fmt::format("Within {}", close_gap)},
                   {"Reached in no repeat"}};
  for (const MethodGaps& gaps : methods)
    table.rows.push_back({gaps.method, signed_number(stats::mean(gaps.leads)),
                          number(stats::mean(mapped(gaps.leads, [](double lead) { return std::abs(lead); }))),
                          fmt::format("{} of {}", gaps.close, gaps.leads.size()),
                          gaps.repeated > 0 ? fmt::format("{} of {}", gaps.unreached, gaps.repeated) : "–"});
  table.notes = {
      "Over all data sets and metrics. A gap is negative where this study does worse than the published figure."};
  drop_blank_columns(table);
  return table;
}

TableCell published_cell(const Published& published) {
  const int decimals = published_decimals(published);
  TableCell entry = fmt::format("{:.{}f}", published.mean, decimals);
  if (published.sd) entry.text += fmt::format(" ± {:.{}f}", *published.sd, decimals);
  entry.detail = published.best_at;
  if (entry.detail.find(',') == std::string::npos) entry.detail = core::join(core::split(entry.detail, ' '), ", ");
  return entry;
}

TableCell reproduced_cell(const Analysis& study, const Reproduction& one) {
  if (one.fact != nullptr) return fact_text(one.fact);
  if (one.estimate == nullptr) return absence(study, one.dataset, one.method);
  TableCell entry = number(*one.estimate);
  entry.detail = one.estimate->best_at;
  return entry;
}

TableCell agreement_cell(const Reproduction& one) {
  const double size = std::abs(one.gap);
  if (one.fact != nullptr)
    return one.within ? "within ±" : fmt::format("differs by {:+.{}g}", one.gap, size < 100 ? 2 : 6);
  if (one.estimate == nullptr) return "–";
  if (one.within) return fmt::format("within ± ({})", signed_number(one.gap));
  return {fmt::format("{} by {}", one.gap > 0 ? "above" : "below", size < 0.0005 ? "less than 0.001" : number(size)),
          one.gap * stats::direction(*one.metric) > 0 ? Tone::normal : Tone::failure};
}

Table published_table(const Analysis& study, const std::string& name, std::size_t place) {
  const std::optional<stats::Metric> metric = stats::find_metric(name);
  Table table{
      .id = metric ? "published-" + slug(name) : fmt::format("published-{}", place),
      .title = "Published and reproduced: " + (metric ? stats::title(*metric) + optimism(study) : fact_title(name)),
      .stub = 2};
  table.columns = {{"Data set", false}, {"Method", false},      {"Published"},
                   {"Reproduced"},      {"Range over repeats"}, {"Agreement", false}};
  for (const Reproduction& one : study.reproductions) {
    if (one.published.metric != name) continue;
    const bool repeated = is_repeated(study, one);
    table.rows.push_back(
        {one.published.dataset, one.published.method, published_cell(one.published), reproduced_cell(study, one),
         repeated ? number(one.estimate->lowest) + " to " + number(one.estimate->highest) : "–", agreement_cell(one)});
    if (!one.published.sd) table.notes = {"Where no ± was published, the agreement goes by the reproduced ±."};
  }
  drop_blank_columns(table);
  return table;
}

}  // namespace

std::string published_count(const Analysis& study) {
  std::size_t compared = 0;
  std::size_t close = 0;
  std::vector<std::string> means;
  for (const MethodGaps& gaps : gaps_by_method(study)) {
    compared += gaps.leads.size();
    close += gaps.close;
    means.push_back(signed_number(stats::mean(gaps.leads)) + " for " + gaps.method);
  }
  const std::string counts = fmt::format(
      "The mean gap to the published figures, negative where this study does worse, is {}. Of {}, {} {} "
      "reproduced within {}.",
      listed(means), core::counted(compared, "published figure"), close, close == 1 ? "is" : "are", close_gap);
  const auto slips = mapped(
      study.unmatched, [](const Published& row) { return row.metric + " of " + row.method + " on " + row.dataset; });
  return prose(
      {only_if(compared > 0, counts),
       only_if(!slips.empty(),
               fmt::format("The study has no such data set, method or metric for {} of the published file: {}.",
                           core::counted(slips.size(), "row"), listed(slips, 2)))});
}

Document published_tables(const Analysis& study) {
  Document document;
  if (const std::vector<MethodGaps> methods = gaps_by_method(study); !methods.empty())
    document.emplace_back(published_gap_table(study, methods));
  std::vector<std::string> names;
  for (const Reproduction& one : study.reproductions) add_once(names, one.published.metric);
  for (std::size_t i = 0; i < names.size(); ++i) document.emplace_back(published_table(study, names[i], i + 1));
  return document;
}

}  // namespace skewbench::report
