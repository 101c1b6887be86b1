#include "pipeline/model_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/install.hpp"
#include "pipeline/model_format.hpp"

namespace skewbench::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "skewbench model\n";
constexpr std::size_t head_size = magic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);
constexpr std::size_t checksum_size = 64;

// The magic comes first, since a large data file may have been given in the model's place.
std::string read_bytes(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::string block(1 << 16, '\0'); file;) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, file.gcount());
    if (!magic.starts_with(std::string_view(bytes).substr(0, magic.size())))
      throw core::Refusal("{}: this is not a Skewbench model. Give a file that skewbench fit wrote, before the data.",
                          path.string());
  }
  if (!file.eof()) throw core::Refusal("{}: cannot be read: {}. Check the path.", path.string(), std::strerror(errno));
  return bytes;
}

// The format, and the body.
std::pair<std::uint32_t, std::string_view> open_envelope(std::string_view bytes, const std::string& name) {
  std::uint32_t format = 0;
  std::uint64_t size = 0;
  const bool has_head = bytes.size() >= head_size + checksum_size;
  if (has_head) core::Unpacker(bytes.substr(magic.size()))(format, size);
  if (!has_head || size > bytes.size() - head_size - checksum_size)
    throw core::Refusal("{}: the model is cut short, at {} bytes. Copy it again, or fit it again.", name, bytes.size());
  if (core::sha256(bytes.substr(0, head_size + size)) != bytes.substr(head_size + size))
    throw core::Refusal("{}: the model is altered or damaged: its checksum is wrong. Copy it again, or fit it again.",
                        name);
  return {format, bytes.substr(head_size, size)};
}

bool classes_fit_together(const SavedModel& model) {
  const std::size_t classes = model.class_count();
  const auto is_for_each_class = [&](const auto& list) { return list.empty() || list.size() == classes; };
  if (model.spec.label.names().size() != classes || !is_for_each_class(model.offsets)) return false;
  if (model.calibrator && !is_for_each_class(model.calibrator->by_class)) return false;
  if (!model.labels.empty() && (model.labels.size() != model.rows || std::ranges::max(model.labels) >= classes))
    return false;
  for (const TargetEncoding& encoding : model.preparation.encodings)
    if (!encoding.codes.empty() &&
        (encoding.width != core::score_width(classes) || encoding.codes.size() % encoding.width != 0))
      return false;
  std::size_t parts = 0;
  for (const Decomposition& decomposition : model.decompositions) {
    if (decomposition.classes != classes || !decomposition.is_sound()) return false;
    parts += decomposition.parts.size();
  }
  return classes == 2 || parts == model.states.size();
}

bool has_paired_knots(const core::Calibrator& map) {
  return map.knot_scores.size() == map.knot_probabilities.size() && std::ranges::all_of(map.by_class, has_paired_knots);
}

bool baseline_fits(const SavedModel& model) {
  const auto fits = [](const std::vector<stats::Bins>& all, std::size_t count) {
    return (all.empty() || all.size() == count) && std::ranges::all_of(all, &stats::Bins::is_whole);
  };
  const Baseline& baseline = model.baseline;
  const std::size_t scores = core::score_width(model.class_count());
  return fits(baseline.features, model.spec.features.size()) && fits(baseline.own_scores, scores) &&
         fits(baseline.inner_scores, scores) &&
         (baseline.encoded_means.empty() || baseline.encoded_means.size() == model.preparation.width());
}

bool is_consistent(const SavedModel& model) {
  const data::TableSpec& spec = model.spec;
  const std::size_t count = spec.features.size();
  if (count == 0 || model.preparation.features.size() != count) return false;
  if (!model.preparation.encodings.empty() && model.preparation.encodings.size() != count) return false;
  if ((model.calibrator && !has_paired_knots(*model.calibrator)) || !classes_fit_together(model)) return false;
  for (std::size_t k = 0; k < count; ++k) {
    const Feature& feature = model.preparation.features[k];
    if (spec.features[k].position >= spec.layout.width || spec.features[k].position == spec.label.position ||
        spec.features[k].categorical() == (feature.levels.empty() && !model.preparation.target_encoded(k)) ||
        !std::isfinite(feature.fill) || !std::isfinite(feature.offset) || !std::isfinite(feature.spread))
      return false;
  }
  return spec.label.position < spec.layout.width && !std::isnan(model.threshold) && !model.states.empty() &&
         baseline_fits(model);
}

}  // namespace

std::string model_bytes(const SavedModel& model) {
  const std::string bytes = std::string(magic) + core::pack(model_format, encode_model(model));
  return bytes + core::sha256(bytes);
}

bool is_model_file(const fs::path& path) {
  std::error_code absent;
  std::string start(magic.size(), '\0');
  return fs::is_regular_file(path, absent) &&
         std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) && start == magic;
}

SavedModel read_model(const fs::path& path) {
  const std::string bytes = read_bytes(path);
  const auto [format, body] = open_envelope(bytes, path.string());
  std::optional<SavedModel> model;
  try {
    model = decode_model(body, format);
    if (model && !is_consistent(*model)) throw std::out_of_range("the members differ in length");
  } catch (const std::out_of_range&) {
    throw core::Refusal("{}: the model's parts do not fit together. Fit it again.", path.string());
  }
  if (!model)
    throw core::Refusal("{}: the model is newer than Skewbench {} can read. Upgrade Skewbench.", path.string(),
                        core::version());
  return std::move(*model);
}

LiveModel open_model(const fs::path& path, const host::Registry& registry) {
  SavedModel saved = read_model(path);
  const host::Description* method = registry.find(host::Kind::classifier, saved.classifier);
  if (method == nullptr)
    throw core::Refusal(
        "{}: the model needs the classifier \"{}\", which is not installed. Add its folder to SKEWBENCH_PLUGINS.",
        path.string(), saved.classifier);
  if (!saved.calibrator && method->log_odds && !method->resamples && !saved.shifted) saved.calibrator.emplace();
  try {
    return load_model(std::move(saved), *method);
  } catch (const host::MethodError& error) {
    throw core::Refusal("{}: {}. Use the plugin that wrote the model, or fit it again.", path.string(), error.what());
  }
}

core::Descriptor lock_model(const fs::path& path) {
  while (true) {
    // NFS locks only what is open for writing.
    core::Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    struct stat held {};
    if (!file || fstat(file.get(), &held) != 0 || !S_ISREG(held.st_mode) || flock(file.get(), LOCK_EX) != 0)
      throw core::Refusal(
          "{}: this is not a file that can be changed. Check the path, or write the new model elsewhere with -o.",
          path.string());
    // The last holder replaces the file, and the lock is then on one that no longer has the name.
    struct stat named {};
    if (stat(path.c_str(), &named) == 0 && named.st_dev == held.st_dev && named.st_ino == held.st_ino) return file;
  }
}

}  // namespace skewbench::pipeline
