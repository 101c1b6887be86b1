// A label that was worked out from a few columns: their sum, or the same number in other units.
// Least squares proposes the columns, and an exact test decides.
#include <bit>
#include <cmath>

#include "data/audit/checks.hpp"

namespace skewbench::data::audit {
namespace {

constexpr std::size_t fewest_rows_fitted = 50;
constexpr std::size_t most_rows_fitted = 1000;
constexpr std::size_t most_offered = 64;
constexpr std::size_t most_parts = 10;

using Numbers = std::vector<double>;

struct Term {
  std::size_t column = 0;
  Numbers values;  // a gap counts as 0, as it does in a spreadsheet's sum
};

double dot(const Numbers& one, const Numbers& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

// Takes out of `numbers` what `direction` explains.
void project_out(Numbers& numbers, const Numbers& direction) {
  const double factor = dot(numbers, direction) / dot(direction, direction);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] -= factor * direction[i];
}

struct Fit {
  std::vector<Term> terms;
  double unexplained = 1;  // as a share of the target's variance
};

// Forward selection: adds the term that explains most of what is left, while that is more than chance would.
Fit fit(const std::vector<Term>& offered, Numbers target) {
  const Numbers ones(target.size(), 1);
  project_out(target, ones);
  const double whole = dot(target, target);
  std::vector<Numbers> rests;
  Numbers floors;  // below which a term's rest is rounding
  for (const Term& term : offered) {
    project_out(rests.emplace_back(term.values), ones);
    floors.push_back(1e-9 * dot(rests.back(), rests.back()));
  }
  Fit fitted;
  while (fitted.terms.size() < most_parts && fitted.unexplained > 1e-9) {
    Numbers gains(offered.size());
    for (std::size_t k = 0; k < offered.size(); ++k)
      if (const double size = dot(rests[k], rests[k]); size > floors[k])
        gains[k] = std::pow(dot(rests[k], target), 2) / size;
    const auto best = std::ranges::max_element(gains);
    if (best == gains.end() || *best / whole <= 6 * fitted.unexplained / static_cast<double>(target.size())) break;
    fitted.terms.push_back(offered[best - gains.begin()]);
    const Numbers direction = rests[best - gains.begin()];
    project_out(target, direction);
    for (Numbers& rest : rests) project_out(rest, direction);
    fitted.unexplained = dot(target, target) / whole;
  }
  return fitted;
}

// The fewest terms that fit as well, since one that was taken early may be of no use in the end.
std::vector<Term> prune(Fit fitted, const Numbers& target) {
  for (std::size_t k = 0; k < fitted.terms.size(); ++k) {
    std::vector<Term> others = fitted.terms;
    others.erase(others.begin() + k);
    if (fit(others, target).unexplained < 2 * fitted.unexplained + 1e-9) fitted.terms.erase(fitted.terms.begin() + k--);
  }
  return std::move(fitted.terms);
}

// The largest subset whose plain sum passes. The test sees the sums row by row, so that most subsets fail at once.
template <class Test>
std::vector<Term> find_subset(const std::vector<Term>& terms, const Test& blank) {
  std::vector<Term> best;
  for (unsigned subset = 1; subset < 1U << terms.size(); ++subset) {
    if (std::popcount(subset) <= std::ssize(best)) continue;
    Test test = blank;
    bool may_pass = true;
    for (std::size_t i = 0; i < terms[0].values.size() && may_pass; ++i) {
      double sum = 0;
      for (std::size_t k = 0; k < terms.size(); ++k) sum += (subset >> k & 1U) != 0 ? terms[k].values[i] : 0;
      may_pass = test.add(i, sum);
    }
    if (!may_pass || !test.passes()) continue;
    best.clear();
    for (std::size_t k = 0; k < terms.size(); ++k)
      if ((subset >> k & 1U) != 0) best.push_back(terms[k]);
  }
  return best;
}

// Some of the label's parts: their sum never passes it, and often is all of it.
struct IsPartOfLabel {
  const Numbers* target = nullptr;
  double some = 0;
  double equal = 0;

  bool add(std::size_t i, double sum) {
    some += sum > 0 ? 1 : 0;
    equal += sum > 0 && std::abs(sum - (*target)[i]) < 1e-6 ? 1 : 0;
    return sum >= 0 && sum <= (*target)[i] + 1e-6;
  }
  bool passes() const { return equal >= 20 && equal >= 0.1 * some; }
};

// The label says whether a count is above a limit: the classes end at adjacent sums, which both are common.
struct IsCutIntoLabel {
  const Numbers* above = nullptr;
  ByClass edges{-HUGE_VAL, HUGE_VAL};
  ByClass at_edge{};

  bool add(std::size_t i, double sum) {
    const auto side = static_cast<std::size_t>((*above)[i]);
    if (side == 1 ? sum < edges[1] : sum > edges[0]) std::tie(edges[side], at_edge[side]) = std::pair(sum, 0);
    at_edge[side] += sum == edges[side] ? 1 : 0;
    return edges[0] < edges[1];
  }
  bool passes() const { return edges[1] - edges[0] == 1 && std::ranges::min(at_edge) >= 10; }
};

bool is_count(const Ranked& ranked) { return ranked.values[0] >= 0 && ranked.is_whole(); }

// The columns that tell most of the label alone.
std::vector<Term> offer_terms(const Excerpt& excerpt, const core::Rows& rows, bool counts_only) {
  const core::Dataset& dataset = *excerpt.dataset;
  std::vector<std::pair<double, std::size_t>> strengths;
  for (std::size_t j = 0; j < excerpt.columns.size(); ++j) {
    const Ranked& ranked = excerpt.columns[j];
    if (dataset.columns[j].categorical() || ranked.values.size() < 2 || (counts_only && !is_count(ranked))) continue;
    const double strength = std::abs(ranked.auc() - 0.5);
    if (counts_only && strength > 0.499) return {};  // then any sum separates the classes
    if (!counts_only || strength > 0.03) strengths.emplace_back(strength, j);
  }
  std::ranges::sort(strengths, std::greater());
  strengths.resize(std::min(strengths.size(), counts_only ? 2 * most_parts : most_offered));
  std::vector<Term> terms;
  for (const auto& [strength, j] : strengths) {
    terms.push_back({j, {}});
    for (const std::uint32_t row : rows)
      terms.back().values.push_back(std::isnan(dataset.row(row)[j]) ? 0 : dataset.row(row)[j]);
  }
  return terms;
}

core::Finding leak_of(const core::Dataset& dataset, std::vector<Term> terms, const std::string& evidence) {
  std::ranges::sort(terms, {}, &Term::column);
  std::vector<std::string> names(terms.size());
  std::ranges::transform(terms, names.begin(), [&](const Term& term) { return dataset.columns[term.column].name; });
  return leak(names, evidence);
}

std::optional<core::Finding> find_parts(const Excerpt& excerpt, core::Rows rows, const Numbers& label_numbers) {
  std::erase_if(rows, [&](std::uint32_t row) { return std::isnan(label_numbers[row]); });
  if (rows.size() < fewest_rows_fitted) return std::nullopt;
  Numbers target(rows.size());
  std::ranges::transform(rows, target.begin(), [&](std::uint32_t row) { return label_numbers[row]; });
  const Fit fitted = fit(offer_terms(excerpt, rows, false), target);
  if (fitted.unexplained < 1e-3)
    return leak_of(*excerpt.dataset, prune(fitted, target), "the label's number is a sum or a multiple of the values");
  std::vector<Term> parts = find_subset(fitted.terms, IsPartOfLabel{&target});
  if (parts.empty() || fit(parts, target).unexplained > 0.8) return std::nullopt;
  return leak_of(*excerpt.dataset, std::move(parts),
                 "the values add up to a part of the label's number, and often to all of it");
}

std::optional<core::Finding> find_cut_sum(const Excerpt& excerpt, const core::Rows& rows) {
  std::array<Numbers, 2> in_class;
  for (const int label : {0, 1})
    for (const std::uint32_t row : rows) in_class[label].push_back(excerpt.contrast[row] == label ? 1 : 0);
  const Fit fitted = fit(offer_terms(excerpt, rows, true), in_class[1]);
  for (const Numbers& above : in_class)
    if (auto parts = find_subset(fitted.terms, IsCutIntoLabel{&above}); !parts.empty())
      return leak_of(*excerpt.dataset, std::move(parts), "the label only says whether their sum is above some limit");
  return std::nullopt;
}

}  // namespace

std::optional<core::Finding> find_formula(const Excerpt& excerpt, const std::vector<double>& label_numbers) {
  const core::Rows rows = draw(excerpt.contrast, excerpt.rows, most_rows_fitted);
  if (rows.size() < fewest_rows_fitted) return std::nullopt;
  auto found = label_numbers.empty() ? std::nullopt : find_parts(excerpt, rows, label_numbers);
  return found ? found : find_cut_sum(excerpt, rows);
}

}  // namespace skewbench::data::audit
