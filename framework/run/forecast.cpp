#include "run/forecast.hpp"

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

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
constexpr double longest_call = 0.5;  // in seconds of processor time, which a busy machine does not stretch
constexpr double about_linear = 1.05;

// A method's last trial, and the power of the rows with which its time grew until then.
struct Growth {
  double rows = 1;
  double fit_seconds = 0;
  double fit_bytes = 0;
  double power = 1;
  std::size_t rows_beyond_memory = 0;  // of a later trial that ran out of it, if one did

  double seconds(double at_rows) const { return fit_seconds * std::pow(at_rows / rows, at_rows > rows ? power : 0.5); }

  // Methods keep their caches within bounds, so only what grows with the rows is carried on.
  double bytes(double at_rows) const { return fit_bytes * at_rows / rows; }
};

double width(const core::Dataset& dataset) { return static_cast<double>(dataset.encoded_width() + 16); }

// What a fit's time grows with, beside the rows.
double work_per_row(const core::Dataset& dataset) {
  return width(dataset) * static_cast<double>(core::score_width(dataset.class_count()));
}

bool is_bridged(const study::Pairing& pairing) {
  return std::ranges::any_of(pairing.recipe(0).uses(),
                             [](const host::Use* use) { return study::is_bridge(*use->method); });
}

// No shipped method is slower than this, nor a usual Python one. Most studies are seen to be short by it alone.
double seconds_at_worst(const study::Plan& plan, study::CellId cell) {
  const study::Pairing pairing = plan.pairing(cell.series);
  const pipeline::Recipe& recipe = pairing.classifier.settings.back();
  const auto rows = static_cast<double>(plan.split(cell).train_rows);
  const double fit = (is_bridged(pairing) ? 0.05 : 0.002) + 1e-10 * rows * rows * width(plan.dataset(cell));
  // Samplers may fill each class up to the largest, and each class may be a problem of its own.
  const auto parts = static_cast<double>(core::score_width(plan.dataset(cell).class_count()));
  return fit * parts * (pairing.sampler.method != nullptr ? parts : 1) *
         static_cast<double>(plan.count_fits(cell) * std::max(recipe.bags, 1U));
}

// While this is on, a call that goes on too long ends the process with SIGPROF.
void limit_call(bool on) {
  itimerval timer{};
  if (on) timer.it_value.tv_usec = static_cast<suseconds_t>(longest_call * 1e6);
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// The seconds and the added bytes of one fit, as the mean of a few settings. One bag stands for all.
std::string try_method(const study::Plan& plan, std::uint32_t series, const core::Dataset& dataset,
                       const study::Partition& part, process::Activity& activity) {
  const study::Pairing pairing = plan.pairing(series);
  const std::size_t count = std::min(pairing.settings(), most_settings_tried);
  std::vector<pipeline::Recipe> recipes;
  double bags = 0;
  limit_call(false);
  announce(activity, pipeline::Stage::start);
  for (std::size_t i = 0; i < count; ++i) {
    recipes.push_back(pairing.recipe(i * (pairing.settings() - 1) / std::max<std::size_t>(count - 1, 1)));
    bags += std::max(recipes.back().bags, 1U) / static_cast<double>(count);
    for (const host::Use* use : recipes.back().uses()) plan.code.start(*use);
  }
  const auto watch = [&](std::optional<pipeline::Stage> stage) {
    announce(activity, stage);
    limit_call(stage && !is_bridged(pairing));
  };
  const process::Meter meter;
  pipeline::Pipeline pipeline(dataset, part.train, part.test, {plan.study.scale, plan.code, plan.study.seed}, watch);
  for (const pipeline::Recipe& recipe : recipes) pipeline.run_bag(recipe, 0, pipeline::Stage::score);
  const process::Usage usage = meter.read();
  // Wall time covers an interpreter, and processor time is not stretched by other programs.
  const double seconds = is_bridged(pairing) ? usage.seconds : usage.cpu_seconds;
  return core::pack(seconds / static_cast<double>(count) * bags, static_cast<double>(usage.added_bytes));
}

// In the words of a plugin, of the supervisor, or of Python.
bool ran_out_of_memory(const process::Reply& failure) {
  return failure.text.find(SB_OUT_OF_MEMORY) != std::string::npos ||
         failure.text.find("MemoryError") != std::string::npos;
}

bool has_few_rare_rows(const core::Dataset& dataset, const core::Rows& rows) {
  constexpr std::size_t few = 30;
  return rows.size() - std::ranges::max(core::class_sizes(study::labels_of(dataset, rows), dataset.class_count())) <
         few;
}

// Tries these methods on growing parts of the cell's split. A failure ends a method's trials, and unless memory ran out
// it is left for the run to report. So does a fit of the whole split that would be `brief` even if it grew with the
// square of the rows.
void measure_growths(const study::Plan& plan, study::CellId cell, double brief,
                     std::map<std::uint32_t, Growth>& growths) {
  const std::size_t all_rows = plan.split(cell).train_rows;
  constexpr double values_in_first_part = 125'000;
  const double first = std::clamp(values_in_first_part / width(plan.dataset(cell)), 24.0, 250.0);
  std::vector<std::size_t> sizes;
  for (auto rows = static_cast<std::size_t>(first); rows < 2 * all_rows && rows < 200'000; rows *= 2)
    sizes.push_back(rows);
  auto parts = study::growing_parts(plan.dataset(cell), plan.partition(cell), plan.study.seed, sizes);
  for (study::Partition& part : parts) part.test.resize(std::min(part.test.size(), part.train.size() / 3));

  const auto serve = [&](std::string_view request, process::Activity& activity) {
    std::uint32_t method = 0;
    std::size_t part = 0;
    core::Unpacker{request}(method, part);
    // The method may sit out this data set, so its lists are those of its first.
    const auto series = std::ranges::find(plan.layout.series, method, &store::Series::method);
    return try_method(plan, series - plan.layout.series.begin(), plan.dataset(cell), parts[part], activity);
  };
  // An interpreter's first call is slow, whatever the rows.
  bool bridged = false;
  for (std::uint32_t series = 0; series < plan.layout.series.size(); ++series)
    bridged = bridged || is_bridged(plan.pairing(series));
  process::Supervisor supervisor(serve, {process::Seconds(bridged ? 2 : 5), plan.study.limits.memory});
  const double enough = seconds_for_trials / static_cast<double>(plan.study.methods.size()) / 2;
  for (auto& [method, growth] : growths) {
    std::vector<Growth> trials;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      supervisor.ask(core::pack(method, part));
      process::Reply reply = supervisor.await();
      if (reply.text.find("SIGPROF") != std::string::npos) reply = {core::Status::timeout, {}, {}, longest_call};
      if (reply.status != core::Status::ok && reply.status != core::Status::timeout) {
        if (ran_out_of_memory(reply)) growth.rows_beyond_memory = parts[part].train.size();
        break;
      }
      const auto rows = static_cast<double>(parts[part].train.size());
      growth = {rows, reply.seconds, growth.bytes(rows)};
      if (reply.status == core::Status::ok) core::Unpacker(reply.text)(growth.fit_seconds, growth.fit_bytes);

      // A few milliseconds give the power only roughly: what is nearly linear counts as linear, and nothing as beyond
      // cubic.
      trials.push_back(growth);
      const Growth& earlier = trials[part - std::min<std::size_t>(part, 2)];
      const double power = std::log(growth.fit_seconds / earlier.fit_seconds) / std::log(growth.rows / earlier.rows);
      growth.power = power > 1.35 ? std::min(power, 3.0) : about_linear;
      const double at_worst = growth.fit_seconds * std::pow(static_cast<double>(all_rows) / growth.rows, 2);
      const bool too_slow = reply.status != core::Status::ok || (!bridged && growth.fit_seconds > 8 * enough);
      // Time can rise steeply while a part gains its first rare rows, which says nothing of larger parts.
      const bool in_doubt = growth.power > about_linear && has_few_rare_rows(plan.dataset(cell), parts[part].train);
      if (too_slow || (part >= 2 && ((reply.seconds > enough && !in_doubt) || at_worst < brief))) break;
    }
  }
}

// A worker starts as a copy of this process, so under ulimit -v or -d it has only what this one has left.
double room_of_worker(const process::Limits& limits, unsigned workers) {
  std::uint64_t room = std::min(limits.bytes(), process::Limits().bytes() / workers);
  for (const auto& [resource, label] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) continue;
    const std::uint64_t taken = process::own_bytes(getpid(), "status", label);
    room = std::min<std::uint64_t>(room, std::max<std::uint64_t>(limit.rlim_cur, taken) - taken);
  }
  return static_cast<double>(room);
}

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

Forecast forecast(const study::Plan& plan, const Cells& cells, unsigned workers) {
  double at_worst = 0;
  double fits = 0;
  for (const study::CellId cell : cells) {
    at_worst += seconds_at_worst(plan, cell);
    fits += static_cast<double>(plan.count_fits(cell));
  }
  if (at_worst < notable_seconds) return {};

  const study::CellId largest = *std::ranges::max_element(cells, {}, [&](study::CellId cell) {
    return static_cast<double>(plan.split(cell).train_rows) * work_per_row(plan.dataset(cell));
  });
  std::map<std::uint32_t, Growth> growths;  // by method
  for (const study::CellId cell : cells) growths.try_emplace(plan.series(cell).method);
  measure_growths(plan, largest, notable_seconds * workers / fits, growths);
  Forecast result{std::vector<double>(plan.layout.series.size()), {}};
  std::vector<double> seconds(plan.study.methods.size());
  std::vector<double> bytes(seconds.size());
  for (const study::CellId cell : cells) {
    const std::uint32_t method = plan.series(cell).method;
    const Growth& growth = growths[method];
    const auto rows = static_cast<double>(plan.split(cell).train_rows);
    const double columns = work_per_row(plan.dataset(cell)) / work_per_row(plan.dataset(largest));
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
    result.warnings.push_back(
        fmt::format("This may take roughly {} on {}, most of it for {}. The quickest work is done first, and Ctrl-C "
                    "keeps what is finished. {}",
                    duration(total), core::counted(workers, "worker"),
                    costliest(plan, seconds, total / static_cast<double>(seconds.size()), duration), advice));
  const auto size = [](double count) { return fmt::format("{:.1f} GB", count / 0x1p30); };
  const double room = room_of_worker(plan.study.limits, workers);
  if (std::ranges::max(bytes) > room)
    result.warnings.push_back(
        fmt::format("A worker has room for {}, and may need more for {}. Lower -j, or raise any --memory or ulimit. {}",
                    size(room), costliest(plan, bytes, room, size), advice));
  std::vector<double> beyond(seconds.size());
  for (const auto& [method, growth] : growths) beyond[method] = static_cast<double>(growth.rows_beyond_memory);
  if (std::ranges::max(beyond) > 0)
    result.warnings.push_back(
        fmt::format("In a trial on a part of {}, memory ran out for {}. Expect those cells to fail, unless any "
                    "--memory or ulimit is raised.",
                    plan.layout.outline.datasets[plan.series(largest).dataset].name,
                    costliest(plan, beyond, 1, [](double rows) { return fmt::format("{:.0f} rows", rows); })));
  return result;
}

}  // namespace skewbench::run
