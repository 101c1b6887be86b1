#include "report/phrases.hpp"

#include <cmath>

#include "stats/bootstrap.hpp"

namespace skewbench::report {

std::string number(double value, int decimals) {
  if (std::isnan(value)) return "–";
  return fmt::format("{:.{}f}", std::abs(value) < 0.5 * std::pow(10, -decimals) ? 0 : value, decimals);
}

std::string signed_number(double value, int decimals) {
  const std::string text = number(value, decimals);
  return text.starts_with('-') ? text : '+' + text;
}

std::string number(const Estimate& value, int decimals) {
  const std::string mean = number(value.mean, decimals);
  if (value.resampled.empty()) return value.folds.size() == 1 ? mean : mean + " ± " + number(value.sd, decimals);
  const auto [low, high] = stats::percentile_interval(value.resampled);
  return fmt::format("{} [{}, {}]", mean, number(low, decimals), number(high, decimals));
}

int decimals_of(const Analysis& study, std::size_t metric) {
  if (stats::direction(study.metrics[metric]) > 0 || stats::one_sided(study.metrics[metric])) return 3;
  const std::vector<double>& means = study.comparisons[metric].overall.means;
  const double least = means.empty() ? 0 : std::ranges::min(means);
  return least > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(least))), 3, 6) : 3;
}

std::string three_digits(double value) {
  const int size = value > 0 ? static_cast<int>(std::floor(std::log10(value))) : 2;
  return number(value, std::clamp(2 - size, 0, 5));
}

std::string percent(double share) { return number(100 * share, share > 0 && share < 0.01 ? 2 : 1) + '%'; }

std::string fact_text(const FactValues* fact) {
  if (fact == nullptr) return "–";
  const double mean = stats::mean(fact->folds);
  const double sd = stats::standard_deviation(fact->folds);
  const double size = std::max(std::abs(mean), sd);
  if (sd == 0 && size < 1e9 && mean == std::floor(mean)) return number(mean, 0);
  const auto text = [&](double value) {
    if (size < 1e-3 || size >= 1e9) return fmt::format("{:.2e}", value);
    return number(value, std::max(0, 2 - static_cast<int>(std::floor(std::log10(size)))));
  };
  return sd == 0 ? text(mean) : text(mean) + " ± " + text(sd);
}

std::string prose(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return core::join(parts, separator);
}

std::string fact_title(const std::string& name) {
  std::vector<std::string> words = core::split(name, '_');
  for (const auto& [word, meaning] : {std::pair("loo", "leave-one-out"), {"auc", "AUC"}, {"sigma", "σ"}})
    std::ranges::replace(words, std::string(word), std::string(meaning));
  return core::join(words, " ");
}

std::string split_noun(const Analysis& study) {
  constexpr const char* by_scheme[]{"fold", "fold", "draw", "time block", "split"};
  std::vector<std::string> nouns;
  for (const std::size_t dataset : study.present())
    add_once(nouns, by_scheme[static_cast<int>(study.dataset_info(dataset).protocol.kind)]);
  return nouns.size() == 1 ? nouns[0] : "split";
}

std::string p_value(double p) { return p < 0.001 ? "< 0.001" : number(p); }
std::string p_clause(double p) { return (p < 0.001 ? "p " : "p = ") + p_value(p); }

std::string listed(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most + 1) {
    items[most] = fmt::format("{} more", items.size() - most);
    items.resize(most + 1);
  }
  if (items.size() < 2) return core::join(items, "");
  return core::join(std::span(items).first(items.size() - 1), ", ") + " and " + items.back();
}

std::string method_names(const Measurements& study, const Indices& methods, std::size_t most) {
  return listed(mapped(methods, [&](std::size_t method) { return study.method_name(method); }), most);
}

std::string dataset_names(const Analysis& study, const Indices& datasets, std::size_t most) {
  return listed(mapped(datasets, [&](std::size_t dataset) { return study.dataset_name(dataset); }), most);
}

std::string optimism(const Analysis& study) { return study.outline.tune_on_test ? " (optimistic)" : ""; }

std::string metric_title(const Analysis& study, std::size_t metric) {
  return stats::title(study.metrics[metric]) + optimism(study);
}

std::string metric_phrase(stats::Metric metric) {
  std::string text(stats::title(metric));
  if (text[1] >= 'a' && text[1] <= 'z' && !text.starts_with("Brier")) text[0] += 'a' - 'A';
  return text;
}

std::string metric_phrase(const Analysis& study, std::size_t metric) {
  return metric_phrase(study.metrics[metric]) + optimism(study);
}

Indices lead_first(const Analysis& study) {
  Indices metrics = up_to(study.metrics.size());
  std::ranges::stable_partition(metrics, [&](std::size_t metric) { return metric == study.lead; });
  return metrics;
}

std::string metric_slug(const Analysis& study, std::size_t metric) {
  return slug(stats::name(study.metrics[metric])) + (study.metrics[metric].percent ? "pc" : "");
}

std::string direction_note(const Analysis& study, const Indices& metrics) {
  std::vector<std::string> losses;
  for (const std::size_t metric : metrics)
    if (stats::direction(study.metrics[metric]) < 0) losses.push_back(metric_phrase(study.metrics[metric]));
  if (losses.empty()) return "";
  return metrics.size() == 1 ? "Lower is better." : "Lower is better for " + listed(losses) + '.';
}

std::string test_over(const Analysis& study) {
  const Indices& datasets = study.pool().datasets;
  if (datasets.size() > 1) return "Wilcoxon's signed-rank test";
  return study.held_out(datasets[0]) ? "paired bootstrap over the test rows" : "corrected t-test";
}

std::string test_within(const Analysis& study) {
  std::vector<std::string> tests;
  for (const std::size_t dataset : study.present())
    add_once(tests, study.held_out(dataset) ? "paired bootstrap over the test rows" : "corrected t-test");
  return core::join(tests, " or ");
}

std::string record(const Pair& pair) { return fmt::format("{} / {} / {}", pair.wins, pair.ties, pair.losses); }

std::string replaced(std::string text, std::string_view part, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += with.size())
    text.replace(at, part.size(), with);
  return text;
}

ConditionWords condition_words(const std::string& name) {
  if (name == "thin")
    return {"thinning", "Share of the positives kept", "At thin = {}, that share of the training positives was kept."};
  return {"label noise", "Share of the positives mislabelled",
          "At noise = {}, that share of the training positives swapped labels with as many negatives."};
}

std::string level_name(const Analysis& study) {
  return prose({study.condition().name, study.condition().value}, " = ");
}
std::string at_level(const Analysis& study) { return only_if(!level_name(study).empty(), " at " + level_name(study)); }

std::string sets_name(const Analysis& study, const Indices& datasets) {
  if (datasets.size() == 1) return dataset_names(study, datasets);
  const std::size_t sources = study.by_source(datasets).size();
  return core::counted(datasets.size(), "data set") +
         only_if(sources < datasets.size(), " from " + core::counted(sources, "source"));
}

std::string friedman_sentence(const Ranking& ranking) {
  const std::string f =
      std::isfinite(ranking.iman_davenport.statistic)
          ? fmt::format("F = {:.2f}, {}", ranking.iman_davenport.statistic, p_clause(ranking.iman_davenport.p))
          : "F is infinite, since every data set ranks the methods alike, and the exact " +
                p_clause(ranking.iman_davenport.p);
  return fmt::format("Friedman's chi-squared = {:.2f}, {}; Iman and Davenport's {}.", ranking.friedman.statistic,
                     p_clause(ranking.friedman.p), f);
}

std::string too_few(const Pool& pool, const std::string& what, std::size_t needed) {
  return fmt::format("There are too few {} {}: Wilcoxon's test needs at least {}.",
                     pool.sources < pool.datasets.size() ? "independent sources" : "data sets", what, needed);
}

std::string too_few(const Ranking& ranking) {
  return too_few(ranking.pool, fmt::format("to tell {} methods apart", ranking.order.size()), ranking.sources_needed);
}

TableCell absence(const Analysis& study, std::size_t dataset, std::size_t method) {
  const State state = study.dataset_info(dataset).state;
  if (state == State::not_public) return {"no public copy", Tone::absent};
  if (study.sat_out(dataset, method)) return {"too many rows", Tone::absent};
  if (state == State::missing) return {"data missing", Tone::failure};
  const Outcome& outcome = study.outcomes[dataset][method];
  const auto counts = mapped(
      outcome.failures, [](const auto& one) { return fmt::format("{} in {}", core::name(one.first), one.second); });
  return {fmt::format("{} of {}", core::join(counts, ", "), outcome.cells), Tone::failure};
}

std::string exclusions(const Analysis& study, const Pool& pool) {
  const auto named = [](const std::string& noun, const Indices& out, const std::string& names) {
    return out.empty() ? "" : fmt::format("the {}{} {}", noun, out.size() == 1 ? "" : "s", names);
  };
  const std::string out =
      prose({named("method", pool.methods_left_out, method_names(study, pool.methods_left_out, 5)),
             named("data set", pool.datasets_left_out, dataset_names(study, pool.datasets_left_out, 5))},
            ", and ");
  return out.empty() ? "" : fmt::format("Because of failed or missing cells, the comparison leaves out {}.", out);
}

std::string pool_note(const Analysis& study, const Pool& pool) {
  return prose({only_if(pool.sources < pool.datasets.size(), "Data sets from one source are averaged, and count once."),
                exclusions(study, pool)});
}

std::string label_sentence(const Analysis& study) {
  if (study.outline.datasets.size() != 1 || study.dataset_info(0).target.empty()) return "";
  const core::DatasetInfo& dataset = study.dataset_info(0);
  if (study.has_more_classes())
    return fmt::format(R"(The label is the column "{}", with {} classes.)", dataset.target, dataset.classes.size());
  return fmt::format(R"(The label is the column "{}", and its positive class is "{}".)", dataset.target,
                     dataset.positive);
}

}  // namespace skewbench::report
