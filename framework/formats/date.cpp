// A date is read in three steps: its time of day is cut out, the rest is reduced to numbers and a month's name with
// a dash after each, and that is matched against patterns.
#include "formats/date.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>

#include "formats/field.hpp"

namespace skewbench::formats {
namespace {

namespace chrono = std::chrono;
using Seconds = chrono::duration<double>;

constexpr std::size_t longest_date = 64;
constexpr int first_year = 1000;
constexpr int last_short_year = 2049;  // that two digits stand for

// Moves `text` past what strptime reads of it.
bool scan(const char*& text, const char* format, std::tm& parts) {
  const char* rest = strptime(text, format, &parts);
  if (rest != nullptr) text = rest;
  return rest != nullptr;
}

// Whether `text` starts as `shape` does, in which 9 stands for any digit.
bool starts_like(std::string_view text, std::string_view shape) {
  const auto fits = [](char letter, char wanted) { return wanted == '9' ? is_digit(letter) : letter == wanted; };
  return std::ranges::equal(text.substr(0, shape.size()), shape, fits);
}

// Gives the clocks of 20240131T134500 and of Oracle's 31-Jan-24 01.45.00 their colons.
std::string with_colons(std::string_view text) {
  const auto rejoin = [&](std::size_t blank, std::size_t step) {
    const std::string_view clock = text.substr(blank + 1);
    return fmt::format("{} {}:{}:{}", text.substr(0, blank), clock.substr(0, 2), clock.substr(step, 2),
                       clock.substr(2 * step));
  };
  if (starts_like(text, "99999999T999999")) return rejoin(text.find('T'), 2);
  const std::size_t blank = text.find(' ', std::string_view("1-Jan-24").size());
  if (blank != npos && starts_like(text.substr(blank), " 99.99.99")) return rejoin(blank, 3);
  return std::string(text);
}

// How far ahead of UTC the zone named at the start of `text` is. Moves `text` past the name.
chrono::hours take_zone(const char*& text) {
  static const std::map<std::string_view, int> zones{{"WET", 0},  {"WEST", 1}, {"BST", 1},  {"CET", 1},  {"CEST", 2},
                                                     {"EET", 2},  {"EEST", 3}, {"EST", -5}, {"EDT", -4}, {"CST", -6},
                                                     {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7},
                                                     {"UTC", 0},  {"GMT", 0}};
  while (*text == ' ') ++text;
  for (const auto& [name, hours] : zones) {
    if (!std::string_view(text).starts_with(name)) continue;
    text += name.size();
    return chrono::hours(hours);
  }
  return {};
}

// The part of a second that `text` starts with. Moves `text` past it.
Seconds take_fraction(const char*& text) {
  double fraction = 0;
  if (*text == '.' || *text == ',')
    for (double place = 0.1; is_digit(*++text); place /= 10) fraction += place * (*text - '0');
  return Seconds(fraction);
}

// Where the hour starts, in a text that has a colon.
std::size_t find_hour(std::string_view text) {
  const auto digits_before = [&](std::size_t colon) { return text.substr(0, colon).find_last_not_of(digits) + 1; };
  const std::size_t colon = text.find(':');
  const bool follows_year = colon - digits_before(colon) > 2;  // SAS writes 31JAN2024:13:45:00
  return digits_before(follows_year ? text.find(':', colon + 1) : colon);
}

// Cuts the time of day out of `text`, and gives it from midnight UTC. Nothing if it is no valid time.
std::optional<Seconds> take_clock(std::string& text) {
  if (text.find(':') == npos) return Seconds(0);
  const std::size_t start = find_hour(text);
  const char* rest = text.c_str() + start;
  std::tm clock{};
  if (!scan(rest, "%H:%M", clock)) return std::nullopt;
  const Seconds fraction = scan(rest, ":%S", clock) ? take_fraction(rest) : Seconds(0);

  while (*rest == ' ') ++rest;
  const bool afternoon = *rest == 'p' || *rest == 'P';
  if (scan(rest, "%p", clock)) clock.tm_hour = clock.tm_hour % 12 + (afternoon ? 12 : 0);

  const chrono::hours zone = take_zone(rest);
  scan(rest, "%z", clock);
  text = text.substr(0, start) + ' ' + rest;
  const auto local = chrono::hours(clock.tm_hour) + chrono::minutes(clock.tm_min) + chrono::seconds(clock.tm_sec);
  return local - zone - chrono::seconds(clock.tm_gmtoff) + fraction;
}

// Its numbers and its month's first three letters, each before a dash: "Wed, March 3rd 2021" is "Mar-3-2021-".
std::string dashed(std::string_view text) {
  const auto is_filler = [](std::string_view stem) {
    return among(stem, {"t", "at", "of", "st", "nd", "rd", "th", "mon", "tue", "wed", "thu", "fri", "sat", "sun"});
  };
  std::string parts;
  while (!text.empty()) {
    const bool is_number = is_digit(text[0]);
    const std::string_view run(text.begin(), std::ranges::find_if_not(text, is_number ? is_digit : is_letter));
    if (is_number)
      parts.append(run) += '-';
    else if (!run.empty() && !is_filler(run.substr(0, 3)))
      parts.append(run.substr(0, 3)) += '-';
    text.remove_prefix(std::max<std::size_t>(run.size(), 1));
  }
  return parts;
}

// The same for 20240131, 31012024 or 310124, which a spreadsheet may have robbed of a leading 0.
std::string dashed_digits(std::string_view number) {
  const std::string all = (number.size() % 2 == 0 ? "" : "0") + std::string(number);
  const auto is_year = [&](std::size_t at) { return among(all.substr(at, 2), {"19", "20"}); };
  if (all.size() == 6 || is_year(4)) return fmt::format("{}-{}-{}-", all.substr(0, 2), all.substr(2, 2), all.substr(4));
  return is_year(0) ? fmt::format("{}-{}-{}-", all.substr(0, 4), all.substr(4, 2), all.substr(6)) : "";
}

// Empty for a number that is no date.
std::string date_parts(std::string_view whole, std::string_view without_clock) {
  const std::string_view bare = strip(without_clock);
  if (read_count(bare) && bare.size() >= 5 && bare.size() <= 8) return dashed_digits(bare);
  const bool month_and_year = whole.size() <= 7 && (starts_like(whole, "99.9999") || starts_like(whole, "9.9999"));
  return is_any_number(whole) && !month_and_year ? "" : dashed(without_clock);
}

// The midnight of the day, by the first of `patterns` that fits.
std::optional<double> read_day(const std::string& parts, std::initializer_list<const char*> patterns) {
  for (const char* pattern : patterns) {
    std::tm found{};
    found.tm_mday = 1;
    const char* rest = parts.c_str();
    if (!scan(rest, pattern, found) || *rest != '\0') continue;
    int year = 1900 + found.tm_year;
    if (std::string_view(pattern).find("%y") != npos && year > last_short_year) year -= 100;
    const chrono::year_month_day date = chrono::year(year) / (found.tm_mon + 1) / found.tm_mday;
    if (year >= first_year && date.ok()) return Seconds(chrono::sys_days(date).time_since_epoch()).count();
  }
  return std::nullopt;
}

Moments read_days(const std::string& parts, bool may_be_month) {
  std::optional<double> plain = read_day(parts, {"%Y-%m-%d-", "%Y-%b-%d-", "%d-%b-%Y-", "%b-%d-%Y-", "%b-%d-%y-"});
  if (!plain && may_be_month)  // a quarter is read as if it were a month, which keeps the order
    plain = read_day(parts, {"%Y-%m-", "%m-%Y-", "%Y-%b-", "%b-%Y-", "%b-%y-", "%Y-Q-%m-", "Q-%m-%Y-"});
  if (plain) return {plain, plain, plain};
  return {read_day(parts, {"%y-%m-%d-", "%y-%b-%d-"}), read_day(parts, {"%d-%m-%Y-", "%d-%m-%y-", "%d-%b-%y-"}),
          read_day(parts, {"%m-%d-%Y-", "%m-%d-%y-"})};
}

Moments read_moments(std::string_view text, bool needs_day) {
  if (text.size() > longest_date) return {};
  if (is_short_month(text) && !needs_day) {
    const std::optional<double> month_first = read_day(dashed(text), {"%m-%y-"});
    return {read_day(dashed(text), {"%y-%m-"}), month_first, month_first};
  }
  const bool has_colon = text.find(':') != npos;
  std::string date = has_colon ? std::string(text) : with_colons(text);
  const std::optional<Seconds> clock = take_clock(date);
  if (!clock) return {};
  // With a clock, "Jun 26" is a day that lacks its year.
  Moments moments = read_days(date_parts(text, date), !needs_day && !has_colon);
  for (std::optional<double>& moment : moments)
    if (moment) *moment += clock->count();
  return moments;
}

bool any_order(const Moments& moments) { return std::ranges::any_of(moments, &std::optional<double>::has_value); }

}  // namespace

bool is_short_month(std::string_view text) { return text.size() == 5 && starts_like(text, "99/99"); }

Moments read_date(std::string_view text) { return read_moments(text, false); }
bool is_date(std::string_view text) { return any_order(read_moments(text, false)); }
bool is_day(std::string_view text) { return any_order(read_moments(text, true)); }

std::string day_text(double moment) {
  const chrono::year_month_day date(chrono::sys_days(chrono::floor<chrono::days>(Seconds(moment))));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string order_in_pattern(std::string_view pattern) {
  std::string order;
  for (const char letter : pattern)
    if (letter == 'y' || letter == 'M' || letter == 'd') order += letter == 'M' ? 'm' : letter;
  order.erase(std::ranges::unique(order).begin(), order.end());
  return std::ranges::count(date_orders, order) > 0 ? order : "";
}

}  // namespace skewbench::formats
