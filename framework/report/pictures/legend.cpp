// Which methods a figure names, and how each looks.
#include <map>

#include "report/lineups.hpp"
#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

using Emphasis = Style::Emphasis;

// Of more than most_in_a_panel, so many are named; and of those, so many are the control's.
constexpr std::size_t most_named = 7;
constexpr std::size_t most_named_controls = 3;

Indices control_methods(const Analysis& study) {
  return mapped(find_control(study.outline).entrants, &Control::Entrant::method);
}

// The traces with one label, in all panels.
struct LegendEntry {
  std::string label;
  std::size_t method = 0;  // the first of them in the order of precedence
  std::vector<Trace*> traces{};
};

}  // namespace

std::vector<Style> row_styles(const Analysis& study, const Indices& methods) {
  const Indices controls = control_methods(study);
  return mapped(methods, [&](std::size_t method) {
    if (contains(controls, method)) return Style(0, Emphasis::strong);
    return Style(study.outline.methods.size() <= most_in_a_panel ? method : 0);
  });
}

std::string draw_methods(const Analysis& study, const std::string& title, std::vector<Panel> panels,
                         const Indices& foremost) {
  const Indices controls = control_methods(study);
  const auto precedence = [&](std::size_t method) {
    return std::tuple(!contains(controls, method), !contains(foremost, method),
                      place_of(study.ranking().order, method));
  };
  std::vector<LegendEntry> entries;
  for (Panel& panel : panels) {
    for (Trace& trace : panel.traces) {
      if (trace.look == Look::guide) continue;
      const std::size_t place = place_of(entries, trace.label, &LegendEntry::label);
      if (place == entries.size()) entries.push_back({trace.label, trace.style.number});
      entries[place].method = std::ranges::min(entries[place].method, trace.style.number, {}, precedence);
      entries[place].traces.push_back(&trace);
    }
  }
  std::ranges::stable_sort(entries, {}, [&](const LegendEntry& entry) { return precedence(entry.method); });

  const std::size_t ours =
      std::ranges::count_if(entries, [&](const auto& one) { return contains(controls, one.method); });
  const bool crowded = entries.size() > most_in_a_panel;
  const std::size_t ours_named = crowded ? std::min(ours, most_named_controls) : ours;
  const std::size_t end_of_named = crowded ? std::min(ours + most_named - ours_named, entries.size()) : entries.size();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::size_t colour = study.outline.methods.size() <= most_in_a_panel ? entries[i].method : i - ours;
    for (Trace* trace : entries[i].traces) {
      const bool named = i < ours ? i < ours_named : i < end_of_named;
      // A label may stand for the control in one panel alone.
      const bool strong = contains(controls, trace->style.number);
      trace->style = strong ? Style(std::min(i, ours_named), Emphasis::strong) : Style(colour);
      if (named) continue;
      trace->label = strong ? fmt::format("{} more of {}", ours - ours_named, control_name(study))
                            : core::counted(entries.size() - end_of_named, "other");
      if (!strong) trace->style = {0, Emphasis::faint};
      trace->aside.clear();
      trace->intervals.clear();
    }
  }
  return draw_chart(title, std::move(panels));
}

std::vector<View> by_classifier(const Analysis& study, const View& view) {
  const std::vector<Lineup> all = lineups(study);
  if (view.methods.size() <= most_in_a_panel || all.empty()) return {view};
  std::vector<View> parts;
  View rest{"Other methods", view.datasets, view.methods};
  for (const Lineup& lineup : all) {
    View part{shown_name(study.outline, lineup.classifier), view.datasets,
              where(lineup.methods, [&](std::size_t method) { return contains(view.methods, method); })};
    part.labels = mapped(part.methods, [&](std::size_t method) { return lineup.label(method); });
    std::erase_if(rest.methods, [&](std::size_t method) { return contains(part.methods, method); });
    if (!part.methods.empty()) parts.push_back(std::move(part));
  }
  if (!rest.methods.empty()) parts.push_back(std::move(rest));
  return parts.size() <= most_in_a_panel ? parts : std::vector{view};
}

ValueAxis::ValueAxis(const std::string& parameter, const std::vector<std::string>& values) {
  const bool percent = std::ranges::all_of(values, [](const std::string& value) { return value.ends_with('%'); });
  axis.label = parameter + (percent ? ", %" : "");
  for (const std::string& value : values)
    if (const auto number = core::parse_number(value.substr(0, value.size() - (percent ? 1 : 0))))
      places_[value] = *number;
  if (places_.size() == values.size()) {
    const auto [least, most] = std::ranges::minmax(mapped(places_, [](const auto& one) { return one.second; }));
    axis.log = least > 0 && most >= 30 * least;
    return;
  }
  axis.names = values;
  for (std::size_t i = 0; i < values.size(); ++i) places_[values[i]] = i;
}

}  // namespace skewbench::report
