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
  bool control = false;
  std::size_t method = 0;  // the first of them in the order of precedence
  std::vector<Trace*> traces{};
};

// The control's first, then the foremost, and each of those by rank.
std::vector<LegendEntry> gather_entries(const Analysis& study, std::vector<Panel>& panels, const Indices& foremost) {
  const Indices controls = control_methods(study);
  const auto precedence = [&](std::size_t method) {
    return std::tuple(!contains(controls, method), !contains(foremost, method),
                      place_of(study.ranking().order, method));
  };
  std::vector<LegendEntry> entries;
  std::map<std::pair<std::string, bool>, std::size_t> places;
  for (Panel& panel : panels) {
    for (Trace& trace : panel.traces) {
      if (trace.look == Look::guide) continue;
      const std::size_t method = trace.style.number;
      const bool control = contains(controls, method);
      const auto [place, fresh] = places.try_emplace({trace.label, control}, entries.size());
      LegendEntry& entry =
          fresh ? entries.emplace_back(LegendEntry{trace.label, control, method}) : entries[place->second];
      entry.method = std::ranges::min(entry.method, method, {}, precedence);
      entry.traces.push_back(&trace);
    }
  }
  // A sampler's label may stand for the control in one panel alone.
  for (LegendEntry& entry : entries)
    if (entry.control && places.contains({entry.label, false})) entry.label = control_name(study);
  std::ranges::stable_sort(entries, {}, [&](const LegendEntry& entry) { return precedence(entry.method); });
  return entries;
}

void restyle(const LegendEntry& entry, Style style) {
  for (Trace* trace : entry.traces) {
    trace->label = entry.label;
    trace->style = style;
  }
}

void leave_unnamed(const LegendEntry& entry, const std::string& label, Style style) {
  for (Trace* trace : entry.traces) *trace = {label, style, trace->look, trace->points};
}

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
  const std::vector<LegendEntry> entries = gather_entries(study, panels, foremost);
  const std::size_t ours = std::ranges::count_if(entries, &LegendEntry::control);
  const std::size_t theirs = entries.size() - ours;
  const bool crowded = entries.size() > most_in_a_panel;
  const std::size_t ours_named = crowded ? std::min(ours, most_named_controls) : ours;
  const std::size_t theirs_named = crowded ? std::min(theirs, most_named - ours_named) : theirs;
  for (std::size_t i = 0; i < ours; ++i) {
    if (i < ours_named)
      restyle(entries[i], {i, Emphasis::strong});
    else
      leave_unnamed(entries[i], fmt::format("{} more of {}", ours - ours_named, control_name(study)),
                    {ours_named, Emphasis::strong});
  }
  for (std::size_t i = 0; i < theirs; ++i) {
    const LegendEntry& entry = entries[ours + i];
    if (i < theirs_named)
      restyle(entry, study.outline.methods.size() <= most_in_a_panel ? entry.method : i);
    else
      leave_unnamed(entry, core::counted(theirs - theirs_named, "other"), {0, Emphasis::faint});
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
