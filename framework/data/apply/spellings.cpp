#include "data/apply/spellings.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/columns/columns.hpp"
#include "formats/letter_case.hpp"

namespace skewbench::data {
namespace {

std::set<std::string> other_forms(const std::string& text, formats::Notation notation) {
  std::set<std::string> forms = formats::in_each_case(text);
  forms.merge(formats::in_each_case(formats::folded(text)));  // which has ss for a sharp s
  if (const std::optional<double> number = formats::read_number(text, notation)) {
    const std::string plain = core::format_number(*number);
    forms.insert({plain, *number == std::floor(*number) ? plain + notation.decimal + '0' : plain});
  }
  return forms;
}

void require_all_levels(const FeatureSpec& feature, std::vector<bool> found, const std::string& table) {
  if (feature.gap_level) found[*feature.gap_level] = true;
  if (const auto lacking = std::ranges::count(found, false); lacking > 0)
    throw core::Refusal("{}: column {} lacks {} of the model's {}. Give --levels the table that it was fitted on.",
                        table, formats::shown(feature.name), lacking, core::counted(found.size(), "level"));
}

}  // namespace

std::vector<Names> level_texts(const TableSpec& spec, SpecReader* training) {
  std::vector<Names> texts(spec.features.size());
  std::map<std::size_t, std::map<std::string, std::size_t>> hashed;  // by feature, each text's level
  for (std::size_t k = 0; k < texts.size(); ++k) {
    if (spec.features[k].salt.empty())
      texts[k] = spec.features[k].levels;
    else
      hashed[k] = {};
  }
  if (hashed.empty()) return texts;
  if (training == nullptr)
    throw core::Refusal(
        "The model keeps only hashes of the levels of column {}, and ONNX needs the levels themselves. Give the table "
        "that it was fitted on, with --levels DATA.",
        formats::shown(spec.features[hashed.begin()->first].name));

  training->stops = false;
  while (training->next())
    for (auto& [k, levels] : hashed)
      if (const double level = training->values()[k]; level >= 0)
        levels.try_emplace(std::string(training->field(k).text), static_cast<std::size_t>(level));
  for (const auto& [k, levels] : hashed) {
    std::vector<bool> found(spec.features[k].levels.size());
    for (const auto& [text, level] : levels) {
      found[level] = true;
      texts[k].push_back(text);
    }
    require_all_levels(spec.features[k], std::move(found), training->name());
  }
  return texts;
}

std::map<std::string, double> spellings(const TableSpec& spec, const FeatureSpec& feature, const Names& texts) {
  const formats::Notation notation = spec.layout.notation;
  formats::CellParser parser;
  parser.style.notation = notation;
  parser.add_missing(spec.missing, notation);
  parser.add_missing(feature.missing, notation);
  Levels levels(feature.levels, notation, std::move(parser), feature.salt);

  const Names usual{"",  "?",    "NA",    "N/A", "#N/A", "<NA>", "NaN", "null", "\\N", "0",
                    "1", "true", "false", "t",   "f",    "yes",  "no",  "y",    "n"};
  std::map<std::string, double> found;
  for (const Names* list : {&texts, &usual, &spec.missing, &feature.missing}) {
    for (const std::string& text : *list) {
      for (const std::string& form : other_forms(text, notation)) {
        if (found.contains(form)) continue;
        const double level = levels.find({form});
        if (level != new_level) found[form] = formats::is_gap(level) && feature.gap_level ? *feature.gap_level : level;
      }
    }
  }
  return found;
}

std::vector<double> gap_codes(const TableSpec& spec, const FeatureSpec& feature) {
  std::vector<double> codes;
  for (const Names* list : {&spec.missing, &feature.missing})
    for (const std::string& text : *list)
      if (const std::optional<double> code = formats::read_number(text, spec.layout.notation)) codes.push_back(*code);
  return codes;
}

std::vector<double> wild_codes() {
  std::vector<double> codes{-999.25};
  for (char digit = '1'; digit <= '9'; ++digit) {
    for (std::size_t whole = 1; whole <= 12; ++whole) {
      for (std::size_t decimals = 0; decimals <= 6; ++decimals) {
        const double size = core::parse_number(std::string(whole, digit) + '.' + std::string(decimals, digit)).value();
        for (const double code : {-size, size})
          if (is_wild_code(code)) codes.push_back(code);
      }
    }
  }
  return codes;
}

}  // namespace skewbench::data
