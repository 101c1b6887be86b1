#include "host/method.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/pages.hpp"
#include "core/text.hpp"
#include "host/library.hpp"

namespace skewbench::host {
namespace {

sb_matrix view(const core::Matrix& matrix) { return {matrix.values.data(), matrix.rows, matrix.columns}; }
sb_data view(const core::Samples& samples) { return {view(samples.x), samples.y.data()}; }

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

thread_local std::size_t allowed_threads = 1;

// The host's side of one call.
class Call {
 public:
  explicit Call(const sb_method& method) : method_(method) {
    if (const auto* threads = extension<sb_threads>(method, SB_THREADS)) threads->allow(allowed_threads);
    host_.context = this;
    host_.error = [](void* call, const char* message) { guard(call, [&](Call& c) { c.error_ = text(message); }); };
    host_.notice = [](void* call, const char* message) { guard(call, [&](Call& c) { c.take_notice(text(message)); }); };
    host_.fact = [](void* call, const char* name, double value) {
      guard(call, [&](Call& c) { c.take_fact(text(name), value); });
    };
    host_.sample = [](void* call, const std::size_t* kept, std::size_t count, const sb_data* added) {
      guard(call, [&](Call& c) { c.take_sample({kept, count}, added); });
    };
    host_.write = [](void* call, const void* bytes, std::size_t size) {
      guard(call, [&](Call& c) { c.written.append(static_cast<const char*>(bytes), size); });
    };
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const sb_host* host() const { return &host_; }

  const sb_settings* settings(const Settings& settings, std::uint64_t seed) {
    for (const Value& value : settings.values)
      values_.push_back({value.name.c_str(), static_cast<std::uint32_t>(value.type), value.number, value.text.c_str()});
    settings_ = {values_.data(), values_.size(), seed, settings.folder.c_str()};
    return &settings_;
  }

  void finish(int status, Remarks* remarks = nullptr) {
    if (callback_failed_) fail(SB_OUT_OF_MEMORY);
    if (status != 0) fail(error_.empty() ? "failed, and gave no cause" : error_);
    if (remarks == nullptr) return;
    std::ranges::move(remarks_.notices, std::back_inserter(remarks->notices));
    std::ranges::move(remarks_.facts, std::back_inserter(remarks->facts));
    std::ranges::move(remarks_.reads, std::back_inserter(remarks->reads));
  }

  template <class Error = MethodError>
  [[noreturn]] void fail(std::string_view cause) const {
    const std::string message = fmt::format("{}: {}", method_.name, cause);
    if (cause == SB_OUT_OF_MEMORY) throw OutOfMemory(message);
    throw Error(message);
  }

  std::string written;
  std::optional<SamplerOutput> sample;

 private:
  static std::string text(const char* pointer) { return core::printable(pointer != nullptr ? pointer : ""); }

  // No exception may unwind through the method's frames.
  template <class Work>
  static void guard(void* context, Work work) noexcept {
    Call& call = *static_cast<Call*>(context);
    try {
      work(call);
    } catch (const std::exception&) {
      call.callback_failed_ = true;
    }
  }

  void take_notice(const std::string& notice) {
    constexpr std::string_view read = "#@read ";  // then a SHA-256, a blank and a path
    constexpr std::size_t digits = 64;
    if (notice.starts_with(read) && notice.size() > read.size() + digits)
      remarks_.reads.push_back({notice.substr(read.size() + digits + 1), notice.substr(read.size(), digits)});
    else
      remarks_.notices.push_back(notice);
  }

  void take_fact(const std::string& name, double value) {
    std::erase_if(remarks_.facts, [&](const auto& fact) { return fact.first == name; });
    if (std::isfinite(value))
      remarks_.facts.emplace_back(name, value);
    else
      remarks_.notices.push_back(fmt::format("its fact {} is not finite, and is left out.", name));
  }

  void take_sample(std::span<const std::size_t> kept, const sb_data* added) {
    SamplerOutput& result = sample.emplace();
    result.kept.reserve(kept.size());
    for (const std::size_t row : kept) result.kept.push_back(std::min<std::size_t>(row, UINT32_MAX));
    if (added == nullptr || added->x.rows == 0) return;
    core::Matrix& x = result.added.x;
    x.rows = added->x.rows;
    x.columns = added->x.columns;
    core::reserve_pages(x.values, (x.rows + kept.size()) * x.columns);  // the pipeline puts the kept rows in front
    x.values.assign(added->x.values, added->x.values + x.rows * x.columns);
    result.added.y.assign(added->labels, added->labels + added->x.rows);
  }

  const sb_method& method_;
  sb_host host_{};
  std::vector<sb_value> values_;
  sb_settings settings_{};
  Remarks remarks_;
  std::string error_;
  bool callback_failed_ = false;
};

void check(const Call& call, const SamplerOutput& sample, const sb_data& train, std::size_t classes) {
  const core::Samples& added = sample.added;
  if (added.x.columns != train.x.columns)
    call.fail(
        fmt::format("returned the wrong shape: rows of {} features in place of {}", added.x.columns, train.x.columns));
  if (!all_finite(added.x.values)) call.fail("returned a row with a NaN or an infinite value");
  if (std::ranges::any_of(added.y, [&](std::uint8_t label) { return label >= classes; }))
    call.fail(classes == 2 ? "returned a label that is neither 0 nor 1" : "returned a label that no class has");

  std::size_t positives = core::count_positives(added.y);
  for (const std::uint32_t row : sample.kept) {
    if (row >= train.x.rows) call.fail(fmt::format("kept an index outside the {} training rows", train.x.rows));
    positives += train.labels[row];
  }
  if (classes == 2 && (positives == 0 || positives == sample.kept.size() + added.y.size()))
    call.fail<LostClass>(fmt::format("left no {} row to train on", positives == 0 ? "positive" : "negative"));
}

// The answer of an extension that holds for some settings only.
template <class Extension>
bool is_wanted(const sb_method& method, const char* name, const Settings& settings) {
  const auto* functions = extension<Extension>(method, name);
  if (functions == nullptr) return false;
  Call call(method);
  int answer = 0;
  call.finish(functions->wanted(call.settings(settings, 0), call.host(), &answer));
  return answer != 0;
}

template <class Extension>
const Extension& required(const sb_method& method, const char* name) {
  if (const auto* found = extension<Extension>(method, name)) return *found;
  throw MethodError(fmt::format("{}: does not offer {}", method.name, name));
}

}  // namespace

void allow_threads(std::size_t count) { allowed_threads = count; }

std::optional<double> Remarks::take(std::string_view name) {
  const auto found = std::ranges::find(facts, name, &std::pair<std::string, double>::first);
  if (found == facts.end()) return std::nullopt;
  const double value = found->second;
  facts.erase(found);
  return value;
}

Model::Model(const sb_method& method, void* model)
    : method_(&method),
      model_(
          model, method.release != nullptr ? method.release : +[](void*) {}) {}

std::vector<double> Model::score(const core::Matrix& rows, Remarks* remarks, std::size_t classes) const {
  std::vector<double> scores(rows.rows * core::score_width(classes), std::numeric_limits<double>::quiet_NaN());
  if (scores.empty()) return scores;
  Call call(*method_);
  const sb_matrix matrix = view(rows);
  if (classes == 2) {
    call.finish(method_->score(model_.get(), &matrix, call.host(), scores.data()), remarks);
  } else {
    const auto score_classes = required<sb_classes>(*method_, SB_CLASSES).score;
    if (score_classes == nullptr) call.fail("offers classes/1 without its function to score");
    call.finish(score_classes(model_.get(), &matrix, classes, call.host(), scores.data()), remarks);
  }
  if (!all_finite(scores)) call.fail("returned a score that is NaN or infinite, or too few scores");
  return scores;
}

std::string Model::save() const {
  Call call(*method_);
  call.finish(required<sb_save>(*method_, SB_SAVE).save(model_.get(), call.host()));
  return std::move(call.written);
}

void Model::update(const core::Samples& batch, Remarks& remarks) {
  Call call(*method_);
  const sb_data data = view(batch);
  call.finish(required<sb_update>(*method_, SB_UPDATE).update(model_.get(), &data, call.host()), &remarks);
}

std::vector<double> Model::leave_one_out(std::size_t rows) const {
  const auto& functions = required<sb_leave_one_out>(*method_, SB_LEAVE_ONE_OUT);
  std::vector<double> scores(rows, std::numeric_limits<double>::quiet_NaN());
  Call call(*method_);
  call.finish(functions.score(model_.get(), rows, call.host(), scores.data()));
  if (!all_finite(scores)) call.fail("returned a score that is NaN or infinite, or too few scores");
  return scores;
}

core::Matrix Model::outputs(const core::Matrix& rows) const {
  const auto& outputs = required<sb_outputs>(*method_, SB_OUTPUTS);
  core::Matrix values(rows.rows, outputs.count);
  if (rows.rows == 0) return values;
  Call call(*method_);
  const sb_matrix matrix = view(rows);
  call.finish(outputs.compute(model_.get(), &matrix, call.host(), values.values.data()));
  return values;
}

Parts Model::describe(std::size_t columns, std::size_t sums) const {
  const auto& functions = required<sb_export>(*method_, SB_EXPORT);
  Call call(*method_);
  try {
    return collect_parts(columns, sums, [&](const sb_parts& parts) {
      call.finish(functions.describe(model_.get(), &parts, call.host()));
    });
  } catch (const std::invalid_argument& fault) {
    call.fail(fmt::format("described {}", fault.what()));
  }
}

Session::Session(const sb_method& method, const core::Samples& train, std::span<const std::int32_t> categories)
    : method_(&method), train_(view(train)), classes_(train.classes) {
  Call call(method);
  void* session = nullptr;
  if (method.open != nullptr) call.finish(method.open(&train_, call.host(), &session));
  session_ = {session, method.close != nullptr ? method.close : +[](void*) {}};
  if (const auto* columns = extension<sb_columns>(method, SB_COLUMNS); columns != nullptr && !categories.empty())
    call.finish(columns->describe(session, categories.data(), categories.size(), call.host()));
}

Session::Session(const sb_method& method, const core::Samples& train, const RawTable& table)
    : Session(method, train, std::span<const std::int32_t>()) {
  const auto or_null = [](const auto& values) { return values.empty() ? nullptr : values.data(); };
  table_ = std::make_unique<sb_raw_table>(
      sb_raw_table{table.columns.data(), or_null(table.groups), or_null(table.added), or_null(table.times)});
  Call call(method);
  call.finish(required<sb_raw_columns>(method, SB_RAW_COLUMNS).describe(session_.get(), table_.get(), call.host()));
}

SamplerOutput Session::resample(const Settings& settings, std::uint64_t seed, Remarks& remarks) {
  Call call(*method_);
  call.finish(method_->resample(session_.get(), &train_, call.settings(settings, seed), call.host()), &remarks);
  if (!call.sample) call.fail("returned no rows");
  if (call.sample->added.y.empty()) call.sample->added.x.columns = train_.x.columns;
  call.sample->added.classes = classes_;
  check(call, *call.sample, train_, classes_);
  return std::move(*call.sample);
}

Model Session::fit(const Settings& settings, std::span<const double> weights, std::uint64_t seed, Remarks& remarks) {
  const std::vector<double> ones(weights.empty() ? train_.x.rows : 0, 1.0);
  Call call(*method_);
  void* model = nullptr;
  call.finish(method_->fit(session_.get(), &train_, weights.empty() ? ones.data() : weights.data(),
                           call.settings(settings, seed), call.host(), &model),
              &remarks);
  return {*method_, model};
}

Method::Method(const Description& description) {
  try {
    for (const sb_method& method : load_library(description.library)) {
      method_ = &method;
      if (static_cast<Kind>(method.kind) == description.kind && description.name == method.name) return;
    }
  } catch (const std::runtime_error& error) {
    throw MethodError(fmt::format("{}: {}: {}", description.name, description.library, error.what()));
  }
  throw MethodError(fmt::format("{}: {} no longer holds this method", description.name, description.library));
}

std::string Method::prepare(const Settings& settings, bool weighted) const {
  const auto* functions = extension<sb_prepare>(*method_, SB_PREPARE);
  if (functions == nullptr) return {};
  Call call(*method_);
  call.finish(functions->prepare(call.settings(settings, 0), weighted ? 1 : 0, call.host()));
  return core::printable(call.written);
}

bool Method::takes_classes(const Settings& settings) const {
  return is_wanted<sb_classes>(*method_, SB_CLASSES, settings);
}

bool Method::takes_raw_rows(const Settings& settings) const {
  return is_wanted<sb_raw_columns>(*method_, SB_RAW_COLUMNS, settings);
}

Model Method::load(std::string_view saved) const {
  Call call(*method_);
  void* model = nullptr;
  call.finish(required<sb_save>(*method_, SB_SAVE).load(saved.data(), saved.size(), call.host(), &model));
  return {*method_, model};
}

}  // namespace skewbench::host
