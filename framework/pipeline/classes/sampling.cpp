#include "pipeline/classes/sampling.hpp"

#include <array>
#include <map>

#include "core/random.hpp"
#include "pipeline/classes/decomposition.hpp"
#include "pipeline/classes/small_classes.hpp"
#include "pipeline/transform_check.hpp"

namespace skewbench::pipeline {
namespace {

bool is_rate(const host::Value& value) { return value.type == host::Type::rate; }
bool is_ratio(const host::Value& rate) { return rate.text.find(':') != std::string::npos; }
void set_ratio(host::Value& rate, double ratio) { rate = {rate.name, rate.type, ratio, fmt::format("{}:1", ratio)}; }

// What one call of the sampler did, in terms of all the rows.
struct SamplerRun {
  std::vector<std::uint32_t> times;  // that each row is kept; 1 for a row that it was not shown
  core::Samples added;               // with the part's labels
  host::Remarks remarks;
};

// The first place counts the negatives, and the second the positives.
struct SideCounts {
  std::array<std::size_t, 2> given{};
  std::array<std::size_t, 2> removed{};
  std::array<std::size_t, 2> added{};  // copies too
};

class Sampling {
 public:
  Sampling(const ClassSampling& job, host::Remarks& remarks, std::vector<std::string>& skips)
      : job_(job),
        remarks_(remarks),
        skips_(skips),
        sizes_(core::class_sizes(job.rows.y, job.rows.classes)),
        largest_(std::ranges::max(sizes_)),
        has_rate_(std::ranges::any_of(job.settings.values, is_rate)) {
    for (std::size_t label = 0; label < sizes_.size(); ++label)
      if (sizes_[label] > 0) rising_.push_back(label);
    std::ranges::stable_sort(rising_, {}, [&](std::uint8_t label) { return sizes_[label]; });
    start_over();
  }

  host::SamplerOutput run() {
    if (rising_.size() > 1 && !all_at_once() && !each_against_rest()) each_against_smallest();
    if (first_error_ && !has_succeeded_) std::rethrow_exception(first_error_);
    return finish();
  }

 private:
  void start_over() {
    times_.assign(job_.rows.y.size(), 1);
    cleaned_.assign(times_.size(), false);
    added_ = {core::Matrix(0, job_.rows.x.columns), {}, job_.rows.classes};
    remarks_ = {};
    facts_.clear();
  }

  SamplerRun call(const Part& part, const host::Settings& settings) {
    const core::Rows places = places_in(part, job_.rows);
    const core::Samples shown = rows_of_part(part, job_.rows);
    const std::uint64_t seed = core::derive_seed(job_.seed, {part.front(), part.size()});
    SamplerRun result{std::vector<std::uint32_t>(times_.size(), 1), {}, {}};
    host::SamplerOutput output = job_.sampler.open(shown, job_.categories).resample(settings, seed, result.remarks);
    refuse_transform(job_.sampler.name(), shown, output);
    for (const std::uint32_t place : places) result.times[place] = 0;
    for (const std::uint32_t row : output.kept) ++result.times[places[row]];
    result.added = std::move(output.added);
    has_succeeded_ = true;
    return result;
  }

  // For the sake of the part's first class.
  std::optional<SamplerRun> try_call(const Part& part, const host::Settings& settings) {
    const std::string& name = job_.names[part.front()];
    try {
      SamplerRun result = call(part, settings);
      for (std::string& notice : result.remarks.notices)
        notice = fmt::format("with the class \"{}\" taken as the positives: {}", name, notice);
      return result;
    } catch (const host::LostClass&) {
      tell_of_rescue(part.front());
    } catch (const host::MethodError& error) {
      if (!is_excused(error, job_.sizes[part.back()])) throw;
      if (!first_error_) first_error_ = std::current_exception();
      skips_.push_back(describe_error(job_.sampler.name(), fmt::format("skipped the class \"{}\"", name), error));
    }
    return std::nullopt;
  }

  static bool is_excused(const host::MethodError& error, std::size_t rows) {
    return may_be_for_few_rows(error, rows) && dynamic_cast<const TransformsFeatures*>(&error) == nullptr;
  }

  bool all_at_once() {
    const bool two = rising_.size() == 2;
    if (!two && !job_.sampler.takes_classes(job_.settings)) return false;
    const Part part = parts_of(two ? Scheme::ovo : Scheme::whole, sizes_).front();
    try {
      SamplerRun result = call(part, job_.settings);
      times_ = std::move(result.times);
      for (std::size_t i = 0; i < result.added.y.size(); ++i) append(result.added.x.row(i), part[result.added.y[i]]);
      remarks_ = std::move(result.remarks);
      return true;
    } catch (const host::LostClass&) {
      return false;
    } catch (const host::MethodError& error) {
      if (!is_excused(error, job_.sizes[smallest_class(job_.sizes)])) throw;
      remarks_.notices.push_back(describe_error(job_.sampler.name(), "ran on one class at a time", error));
      return false;
    }
  }

  // False for an under-sampler.
  bool each_against_rest() {
    bool adds = false;
    bool removes = false;
    for (const std::uint8_t label : rising_) {
      if (sizes_[label] == largest_ && adds && !removes) break;
      const std::optional<SamplerRun> result = try_call({label}, settings_against_rest(label));
      if (!result) continue;
      const SideCounts counts = count_sides(label, *result);
      adds = adds || counts.added[1] > 0;
      removes = removes || counts.removed[0] + counts.removed[1] > 0;
      if (!adds && under_samples(counts)) return false;
      take(label, 1, *result);
      for (std::size_t row = 0; row < times_.size(); ++row)
        if (result->times[row] == 0 && job_.sizes[job_.rows.y[row]] >= job_.sizes[label]) cleaned_[row] = true;
    }
    return true;
  }

  host::Settings settings_against_rest(std::uint8_t label) const {
    host::Settings settings = job_.settings;
    const auto rest = static_cast<double>(times_.size() - sizes_[label]);
    for (host::Value& value : settings.values) {
      if (!is_rate(value)) continue;
      if (sizes_[label] == largest_)
        value = {value.name, value.type, 0, "0%"};
      else if (is_ratio(value))
        set_ratio(value, value.number * static_cast<double>(largest_) / rest);
    }
    return settings;
  }

  SideCounts count_sides(std::uint8_t positive, const SamplerRun& result) const {
    SideCounts counts;
    for (std::size_t row = 0; row < times_.size(); ++row) {
      const std::size_t side = job_.rows.y[row] == positive ? 1 : 0;
      ++counts.given[side];
      if (result.times[row] == 0) ++counts.removed[side];
      if (result.times[row] > 1) counts.added[side] += result.times[row] - 1;
    }
    for (const std::uint8_t side : result.added.y) ++counts.added[side];
    return counts;
  }

  // A cleaner removes the negatives that lie among positives. An under-sampler keeps a quota of them, by its rate or to
  // match the positives, or else a few that stand for the others. Quotas against the rest would not add up.
  bool under_samples(const SideCounts& counts) const {
    const bool is_rare = counts.given[1] * rising_.size() <= times_.size();
    if (!is_rare || counts.removed[1] > 0 || counts.removed[0] == 0) return false;
    const std::size_t kept = counts.given[0] - counts.removed[0];
    return has_rate_ || kept == counts.given[1] || 4 * kept < counts.given[0];
  }

  void each_against_smallest() {
    start_over();
    const std::uint8_t smallest = rising_.front();
    host::Settings settings = job_.settings;
    for (host::Value& value : settings.values)
      if (is_rate(value) && !is_ratio(value))
        set_ratio(value, (1 + value.number) * static_cast<double>(sizes_[smallest]) / static_cast<double>(largest_));
    for (const std::uint8_t label : rising_) {
      if (sizes_[label] == sizes_[smallest]) continue;
      if (const auto result = try_call({label, smallest}, settings)) take(label, 0, *result);
    }
  }

  // What the run did to one class, which had the label `side` in it. Without a rate to tell it so, a sampler would fill
  // the class up to the size of all the rest; so only a random part of its new rows is taken.
  void take(std::uint8_t label, std::uint8_t side, const SamplerRun& result) {
    std::size_t kept = 0;
    std::size_t offered = std::ranges::count(result.added.y, side);
    for (std::size_t row = 0; row < times_.size(); ++row) {
      if (job_.rows.y[row] != label) continue;
      kept += times_[row] = std::min(result.times[row], 1U);
      offered += result.times[row] - times_[row];
    }
    std::size_t room = has_rate_ ? offered : largest_ - kept;
    core::Random random(core::derive_seed(job_.seed, {label}));
    const auto takes_next = [&] {
      const bool taken = random.index(offered--) < room;
      room -= taken ? 1 : 0;
      return taken;
    };
    for (std::size_t row = 0; row < times_.size(); ++row)
      for (std::uint32_t copy = 1; job_.rows.y[row] == label && copy < result.times[row]; ++copy)
        times_[row] += takes_next() ? 1 : 0;
    for (std::size_t i = 0; i < result.added.y.size(); ++i)
      if (result.added.y[i] == side && takes_next()) append(result.added.x.row(i), label);

    std::ranges::copy(result.remarks.notices, std::back_inserter(remarks_.notices));
    std::ranges::copy(result.remarks.reads, std::back_inserter(remarks_.reads));
    for (const auto& [name, value] : result.remarks.facts) facts_[name].push_back(value);
  }

  void append(std::span<const double> row, std::uint8_t label) {
    added_.x.values.insert(added_.x.values.end(), row.begin(), row.end());
    added_.y.push_back(label);
    ++added_.x.rows;
  }

  void tell_of_rescue(std::uint8_t label) {
    remarks_.notices.push_back(
        fmt::format("it would leave a class without rows, so those of \"{}\" were all kept.", job_.names[label]));
  }

  host::SamplerOutput finish() {
    std::vector<std::size_t> left = core::class_sizes(added_.y, sizes_.size());
    for (std::size_t row = 0; row < times_.size(); ++row) {
      if (cleaned_[row]) times_[row] = 0;
      left[job_.rows.y[row]] += times_[row];
    }
    for (const std::uint8_t label : rising_)
      if (left[label] == 0) tell_of_rescue(label);
    core::Rows kept;
    for (std::uint32_t row = 0; row < times_.size(); ++row)
      kept.insert(kept.end(), left[job_.rows.y[row]] == 0 ? 1 : times_[row], row);

    for (const auto& [name, values] : facts_) {
      const double sum = std::accumulate(values.begin(), values.end(), 0.0);
      remarks_.facts.emplace_back(name, name == "rows_asked" ? sum : sum / static_cast<double>(values.size()));
    }
    return {std::move(kept), std::move(added_)};
  }

  const ClassSampling& job_;
  host::Remarks& remarks_;
  std::vector<std::string>& skips_;
  std::vector<std::size_t> sizes_;  // of the classes in these rows
  std::size_t largest_;
  bool has_rate_;
  core::Labels rising_;  // the classes that have rows, from the smallest

  std::vector<std::uint32_t> times_;  // that each row is kept by its own class's run
  std::vector<bool> cleaned_;         // away by another's
  core::Samples added_;
  std::map<std::string, std::vector<double>> facts_;
  bool has_succeeded_ = false;
  std::exception_ptr first_error_;
};

}  // namespace

host::SamplerOutput resample_classes(const ClassSampling& job, host::Remarks& remarks,
                                     std::vector<std::string>& skips) {
  return Sampling(job, remarks, skips).run();
}

}  // namespace skewbench::pipeline
