// Dates as people write them, with or without a time of day: 2024-01-31T13:45:00Z, 1/31/24 1:45 PM, 31JAN2024, 2024-Q1.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace skewbench::formats {

// The orders that year, month and day may stand in.
inline constexpr std::array<std::string_view, 3> date_orders{"ymd", "dmy", "mdy"};

// Seconds since 1970 in each order; none where that gives no date. All agree where the spelling leaves no doubt.
// A time without a zone counts as UTC. The only numbers that are dates are like 20240131, 310124 or 01.2024.
using Moments = std::array<std::optional<double>, date_orders.size()>;
Moments read_date(std::string_view text);

// The one of those orders that a pattern such as dd/MM/yyyy HH:mm has. Empty if none.
std::string order_in_pattern(std::string_view pattern);

// In any order; and with a day, which a month or a quarter lacks.
bool is_date(std::string_view text);
bool is_day(std::string_view text);

// Whether it is spelt like 06/22, which is read as a month and a year, and may also be a day without its year.
bool is_short_month(std::string_view text);

// As 2024-01-31.
std::string day_text(double moment);

}  // namespace skewbench::formats
