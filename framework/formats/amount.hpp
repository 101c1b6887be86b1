// Numbers with something around them: 17.5%, $1,187.69, EUR 668.92, (82.05), <0.5, 4.2 mm.
#pragma once

#include <cmath>

#include "formats/field.hpp"

namespace skewbench::formats {

struct Amount {
  double value = 0;    // as written, so 17.5% is 17.5 and <0.5 is 0.5; negative in brackets
  std::string unit;    // empty for a bare number
  bool bound = false;  // it has < or >
};

std::optional<Amount> read_amount(std::string_view text, Notation notation);

// Under either decimal mark.
bool is_any_amount(std::string_view text);

// A sign such as $ or R$, or a code of ISO 4217.
bool is_currency(std::string_view unit);

// How one column writes its numbers.
struct NumberStyle {
  Notation notation;
  bool amounts = false;  // each is an Amount in `unit`, or 0
  std::string unit{};

  // NaN for any other text.
  double read(std::string_view text) const {
    if (!amounts) return number_or_nan(text, notation);
    const std::optional<Amount> amount = read_amount(text, notation);
    return amount && (amount->unit == unit || amount->value == 0) ? amount->value : NAN;
  }

  // A workbook stores 0.175 where it shows 17.5%, and a column in percent takes what is shown.
  double read(const Field& field) const {
    if (std::isnan(field.stored)) return read(field.text);
    if (amounts && unit == "%" && field.text.ends_with('%'))
      return number_or_nan(field.text.substr(0, field.text.size() - 1), {});
    return number_or_nan(field, notation);
  }

  // Ends the refusal of `text`, which it does not read.
  std::string why_not(std::string_view text) const;
};

}  // namespace skewbench::formats
