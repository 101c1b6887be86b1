#include "cli/dry_run.hpp"

#include "core/text.hpp"

namespace skewbench::cli {
namespace {

struct MethodWork {
  std::size_t fewest_settings = SIZE_MAX;  // data entries may have lists of their own
  std::size_t most_settings = 0;
  std::size_t cells = 0;
  std::size_t fits = 0;
};

// Lines of at most 100 letters, where the items allow that.
std::string wrap_items(std::string line, const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    if (line.size() + item.size() > 98) text += std::exchange(line, "") + '\n';
    line += fmt::format("{}{}{}", line.empty() ? "" : " ", item, &item == &items.back() ? '.' : ',');
  }
  return text + line + '\n';
}

std::string list_sets(const study::Plan& plan, const std::vector<std::size_t>& fits) {
  const std::vector<core::DatasetInfo>& sets = plan.layout.outline.datasets;
  const std::size_t levels = std::max<std::size_t>(1, plan.study.conditions.size());
  std::vector<std::string> items;
  for (std::size_t first = 0; first < sets.size(); first += levels) {
    const auto own = std::span(fits).subspan(first, levels);
    if (sets[first].state == core::DatasetInfo::State::present)
      items.push_back(
          fmt::format("{} ({})", sets[first].table(), core::counted(std::reduce(own.begin(), own.end()), "fit")));
  }
  std::string text = wrap_items(core::counted(items.size(), "data set") + ':', items);
  items.clear();
  for (const study::Condition& condition : plan.study.conditions)
    items.push_back(fmt::format("{}={}", condition.named().name, condition.named().value));
  return items.empty() ? text : text + wrap_items("Each at", items);
}

std::string list_methods(const core::Outline& outline, const std::vector<MethodWork>& methods) {
  std::size_t width = 0;
  for (const core::MethodInfo& method : outline.methods) width = std::max(width, method.name.size());
  std::string text = core::counted(methods.size(), "method") + ", with the work left for each:\n";
  for (std::size_t index = 0; index < methods.size(); ++index) {
    const auto [fewest, most, cells, fits] = methods[index];
    const std::string settings = (fewest < most ? fmt::format("{} to ", fewest) : "") + core::counted(most, "setting");
    text += fmt::format("  {:<{}} {:>13}, {:>11}, {:>11}\n", outline.methods[index].name, width, settings,
                        core::counted(cells, "cell"), core::counted(fits, "fit"));
  }
  return text;
}

}  // namespace

std::string describe_work(const study::Plan& plan, const run::Workload& workload) {
  const core::Outline& outline = plan.layout.outline;
  std::vector<MethodWork> methods(outline.methods.size());
  for (std::uint32_t series = 0; series < plan.layout.series.size(); ++series) {
    MethodWork& work = methods[plan.layout.series[series].method];
    const std::size_t settings = plan.pairing(series).tried(plan.study.tuning);
    work.fewest_settings = std::min(work.fewest_settings, settings);
    work.most_settings = std::max(work.most_settings, settings);
  }
  std::vector<std::size_t> fits_of_set(outline.datasets.size());
  for (const study::CellId cell : workload.to_compute) {
    const std::size_t fits = plan.count_fits(cell);
    ++methods[plan.series(cell).method].cells;
    methods[plan.series(cell).method].fits += fits;
    fits_of_set[plan.series(cell).dataset] += fits;
  }
  const std::string fits = core::counted(std::reduce(fits_of_set.begin(), fits_of_set.end()), "fit");
  return core::printable(list_sets(plan, fits_of_set) + list_methods(outline, methods)) +
         fmt::format("{}, with {}.\n", workload.describe(), fits);
}

}  // namespace skewbench::cli
