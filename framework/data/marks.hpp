// The decimal mark. The first of these to tell settles it: --decimal or the format, a column's own numbers, the other
// columns, and for a later table the training file.
#pragma once

#include <map>

#include "data/findings.hpp"
#include "data/spec.hpp"
#include "formats/names.hpp"
#include "formats/table_source.hpp"

namespace skewbench::data {

// What some numbers or amounts say of their decimal mark. 17,5 shows it; 1,204 is doubtful.
class MarkEvidence {
 public:
  void add(std::string_view text, std::size_t count = 1);
  void add_shown(char mark, std::size_t count) { (mark == '.' ? points_ : commas_) += count; }

  // The mark that most of them show, or 0. Money that shows none, as in $490 beside $4.165, has thousands and no
  // decimals; such money with both separators is refused, naming `place`.
  char mark(std::string_view place = {}) const;

  bool is_money() const { return money_; }

  // The first whose value depends on the mark, or nothing.
  std::string doubtful() const { return doubtful_.empty() ? "" : doubtful_.begin()->second; }

 private:
  std::size_t points_ = 0;
  std::size_t commas_ = 0;
  std::map<char, std::string> doubtful_;  // by its separator
  bool whole_ = false;
  bool money_ = false;
};

// Sets the notation in the header of a training table, from the first rows that `open` gives.
void settle_notation(formats::TableSource& table, const formats::TableOpener& open);

// For a column that the table's notation does not read. `confirmed` means that the table has a fraction in that.
formats::Notation column_notation(const formats::Header& header, const MarkEvidence& evidence, bool confirmed,
                                  std::string_view place);

// Sets the notation in the header of a later table, and gives each feature's style there.
std::vector<formats::NumberStyle> settle_styles(formats::TableSource& table, const formats::TableOpener& open,
                                                const TableSpec& spec, const formats::Places& places);

}  // namespace skewbench::data
