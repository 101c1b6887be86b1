#include "study/input/published.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/source.hpp"

namespace skewbench::study {
namespace {

core::Published read_figure(const std::vector<std::string>& header, const std::vector<std::string>& fields) {
  if (fields.size() != header.size())
    throw core::Refusal("{} where the header has {}. Correct the row.", core::counted(fields.size(), "field"),
                        header.size());
  const auto text = [&](std::string_view column) {
    const auto found = std::ranges::find(header, column);
    return found == header.end() ? "" : std::string(core::trim(fields[found - header.begin()]));
  };
  const auto number = [&](std::string_view column) {
    if (const auto value = core::parse_number(text(column))) return *value;
    throw core::Refusal(R"(column "{}": "{}" is not a number. Write it as in 0.85.)", column, text(column));
  };
  core::Published figure{text("dataset"), text("method"), text("metric"), number("mean"), {}, text("best_at")};
  if (!text("sd").empty()) figure.sd = number("sd");
  return figure;
}

}  // namespace

std::vector<core::Published> read_published(const std::filesystem::path& file) {
  const std::vector<data::Record> records = data::read_records(file);
  std::vector<std::string> header;
  if (!records.empty())
    for (const std::string& name : records.front().fields) header.push_back(core::lower(core::trim(name)));
  for (const char* column : {"dataset", "method", "metric", "mean"})
    if (std::ranges::count(header, column) == 0)
      throw core::Refusal("{}:1: there is no column \"{}\". The header must have dataset,method,metric,mean.",
                          file.string(), column);

  std::vector<core::Published> figures;
  std::set<std::vector<std::string>> seen;
  for (const data::Record& record : std::span(records).subspan(1)) {
    core::at(fmt::format("{}:{}", file.string(), record.line), [&] {
      const core::Published& figure = figures.emplace_back(read_figure(header, record.fields));
      if (!seen.insert({figure.dataset, figure.method, figure.metric}).second)
        throw core::Refusal("a second figure for {} of {} on {}. Keep one.", figure.metric, figure.method,
                            figure.dataset);
    });
  }
  return figures;
}

}  // namespace skewbench::study
