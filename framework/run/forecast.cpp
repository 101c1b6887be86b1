#include "run/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/bytes.hpp"
#include "process/meter.hpp"
#include "run/task.hpp"
#include "study/growing_parts.hpp"

namespace skewbench::run {
namespace {

constexpr double notable_seconds = 120;
constexpr double seconds_for_trials = 1;  // of all methods together, before the last doubling of their rows
constexpr std::size_t most_settings_tried = 4;

struct Measurement {
  double rows = 0;
  double seconds = 0;  // a fit
  double bytes = 0;
};

// One method's trials, by growing rows.
struct Growth {
  std::vector<Measurement> samples;

  // Between the trials it follows them. Beyond them it keeps their last rate of growth, which a few milliseconds give
  // only roughly: so what is nearly linear is taken as linear, and nothing as worse than cubic.
  double seconds(double rows) const {
    if (samples.empty()) return 0;
    const auto above = std::ranges::lower_bound(samples, rows, {}, &Measurement::rows);
    if (above != samples.end()) return above->seconds * std::sqrt(rows / above->rows);
    const Measurement& last = samples.back();
    const Measurement& earlier = samples[samples.size() - std::min<std::size_t>(samples.size(), 3)];
    const double power = std::log(last.seconds / earlier.seconds) / std::log(last.rows / earlier.rows);
    return last.seconds * std::pow(rows / last.rows, power > 1.35 ? std::min(power, 3.0) : 1.05);
  }

  // Methods keep their caches within bounds, so only what grows with the rows is carried on.
  double bytes(double rows) const { return samples.empty() ? 0 : samples.back().bytes * rows / samples.back().rows; }
};

double width(const core::Dataset& dataset) { return static_cast<double>(dataset.encoded_width() + 16); }

// No shipped method is slower than this, nor a usual Python one. Most studies are seen to be short by it alone.
double seconds_at_worst(const study::Plan& plan, study::CellId cell) {
  const study::Pairing pairing = plan.pairing(cell.series);
  const pipeline::Recipe& recipe = pairing.classifier.settings.back();
  const auto bridged = [](const study::Entry& entry) {
    return entry.method != nullptr && study::is_bridge(*entry.method);
  };
  const auto rows = static_cast<double>(plan.split(cell).train_rows);
  const double fit = (bridged(pairing.sampler) || bridged(pairing.classifier) ? 0.05 : 0.002) +
                     1e-10 * rows * rows * width(plan.dataset(cell));
  return fit * static_cast<double>(plan.count_fits(cell) * std::max(recipe.bags, 1U));
}

// The trials of every method on one data set.
class Trials {
 public:
  Trials(const study::Plan& plan, study::CellId cell)
      : plan_(plan),
        first_series_(cell.series - plan.series(cell).method),
        supervisor_([this](std::string_view request, process::Activity& activity) { return serve(request, activity); },
                    {process::Seconds(2), plan.study.limits.memory}) {
    std::vector<std::size_t> sizes;
    for (std::size_t rows = 250; rows < 2 * plan.split(cell).train_rows && rows < 200'000; rows *= 2)
      sizes.push_back(rows);
    parts_ = study::growing_parts(plan.dataset(cell), plan.partition(cell), plan.study.seed, sizes);
    for (study::Partition& part : parts_) part.test.resize(std::min(part.test.size(), part.train.size() / 3));
  }

  // A failure ends the trials, and is left for the run to report. So does a fit of `rows` that would be `brief`
  // even if it grew with their square.
  Growth of(std::uint32_t method, double rows, double brief) {
    const double enough = seconds_for_trials / static_cast<double>(plan_.study.methods.size()) / 2;
    Growth growth;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      supervisor_.ask(core::pack(first_series_ + method, part));
      const process::Reply reply = supervisor_.await();
      Measurement sample{static_cast<double>(parts_[part].train.size()), reply.seconds};
      if (reply.status == core::Status::ok) core::Unpacker(reply.text)(sample.seconds, sample.bytes);
      if (reply.status == core::Status::ok || reply.status == core::Status::timeout) growth.samples.push_back(sample);
      const bool settled = reply.seconds > enough || sample.seconds * std::pow(rows / sample.rows, 2) < brief;
      if (reply.status != core::Status::ok || (part >= 2 && settled)) break;
    }
    return growth;
  }

 private:
  std::string serve(std::string_view request, process::Activity& activity) const {
    std::uint32_t series = 0;
    std::size_t part = 0;
    core::Unpacker{request}(series, part);
    const study::Pairing pairing = plan_.pairing(series);
    const std::vector<tuning::Contender> all = pairing.candidates(plan_.study.tuning, plan_.study.seed);
    std::vector<pipeline::Recipe> recipes(std::min(all.size(), most_settings_tried));
    double repeats = 0;  // one bag stands for all
    for (std::size_t i = 0; i < recipes.size(); ++i) {
      recipes[i] = pairing.recipe(all[i * (all.size() - 1) / std::max<std::size_t>(recipes.size() - 1, 1)].setting);
      repeats += std::max(std::exchange(recipes[i].bags, 0), 1U);
      announce(activity, pipeline::Stage::start);
      for (const host::Use* use : recipes[i].uses()) plan_.code.start(*use);
    }
    const core::Dataset& dataset = plan_.dataset({series, 0});
    const process::Meter meter;
    pipeline::Pipeline pipeline(dataset, parts_[part].train, parts_[part].test,
                                {plan_.study.scale, plan_.code, plan_.study.seed},
                                [&](std::optional<pipeline::Stage> stage) { announce(activity, stage); });
    for (const pipeline::Recipe& recipe : recipes) pipeline.run(recipe, pipeline::Stage::score);
    const process::Usage usage = meter.read();
    const auto fits = static_cast<double>(recipes.size());
    // Wall time covers an interpreter, and processor time is not stretched by other programs.
    const bool bridged =
        std::ranges::any_of(recipes.front().uses(), [](auto* use) { return study::is_bridge(*use->method); });
    return core::pack((bridged ? usage.seconds : usage.cpu_seconds) / fits * repeats / fits,
                      static_cast<double>(usage.added_bytes));
  }

  const study::Plan& plan_;
  std::uint32_t first_series_;
  std::vector<study::Partition> parts_;
  process::Supervisor supervisor_;
};

// The few methods with the largest figures, as "svm (3 h), smote+svm (2 h) and 4 more".
std::string costliest(const study::Plan& plan, const std::vector<double>& figures, double above, const auto& format) {
  std::vector<std::size_t> order(figures.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t method) { return figures[method]; });
  std::erase_if(order, [&](std::size_t method) { return figures[method] < above; });
  std::vector<std::string> names;
  for (const std::size_t method : std::span(order).first(std::min<std::size_t>(order.size(), 5)))
    names.push_back(fmt::format("{} ({})", plan.study.methods[method].name, format(figures[method])));
  return core::join(names, ", ") +
         (order.size() > names.size() ? fmt::format(" and {} more", order.size() - names.size()) : "");
}

}  // namespace

std::string duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

Forecast forecast(const study::Plan& plan, const std::vector<study::CellId>& cells, unsigned workers) {
  double at_worst = 0;
  double fits = 0;
  for (const study::CellId cell : cells) {
    at_worst += seconds_at_worst(plan, cell);
    fits += static_cast<double>(plan.count_fits(cell));
  }
  if (at_worst < notable_seconds) return {};

  const study::CellId largest = *std::ranges::max_element(cells, {}, [&](study::CellId cell) {
    return static_cast<double>(plan.split(cell).train_rows) * width(plan.dataset(cell));
  });
  Trials trials(plan, largest);
  std::map<std::uint32_t, Growth> growths;
  Forecast result{std::vector<double>(plan.layout.series.size()), {}};
  std::vector<double> seconds(plan.study.methods.size());
  std::vector<double> bytes(seconds.size());
  for (const study::CellId cell : cells) {
    const std::uint32_t method = plan.series(cell).method;
    if (!growths.contains(method))
      growths[method] =
          trials.of(method, static_cast<double>(plan.split(largest).train_rows), notable_seconds * workers / fits);
    const Growth& growth = growths[method];
    const auto rows = static_cast<double>(plan.split(cell).train_rows);
    const double columns = width(plan.dataset(cell)) / width(plan.dataset(largest));
    const double inner = plan.count_inner(cell);
    const double fit = growth.seconds(inner > 1 ? rows * (inner - 1) / inner : rows) * columns;
    result.fit_seconds[cell.series] = std::max(fit, 1e-6);
    seconds[method] +=
        (fit * static_cast<double>(plan.count_fits(cell) - 1) + growth.seconds(rows) * columns) / workers;
    bytes[method] =
        std::max({bytes[method], growth.bytes(rows) * columns, rows * width(plan.dataset(cell)) * sizeof(double)});
  }

  const std::string advice = plan.study.preset == "quick"
                                 ? "--methods chooses fewer."
                                 : "--preset quick compares methods that grow about linearly with the rows.";
  if (const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0); total > notable_seconds)
    result.warnings.push_back(fmt::format(
        "This may take roughly {} on {}, most of it for {}. Cheap cells go first, and Ctrl-C keeps them. {}",
        duration(total), core::counted(workers, "worker"),
        costliest(plan, seconds, total / static_cast<double>(seconds.size()), duration), advice));
  const auto size = [](double count) { return fmt::format("{:.1f} GB", count / 0x1p30); };
  const auto room = static_cast<double>(std::min(plan.study.limits.bytes(), process::Limits().bytes() / workers));
  if (std::ranges::max(bytes) > room)
    result.warnings.push_back(
        fmt::format("A worker has room for {}, and may need more for {}. Lower -j, or raise any --memory. {}",
                    size(room), costliest(plan, bytes, room, size), advice));
  return result;
}

}  // namespace skewbench::run
