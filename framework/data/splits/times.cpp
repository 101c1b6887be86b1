// The column that puts the rows in order of time.
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/splits/splits.hpp"
#include "formats/date.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// As 202401. Such numbers are in order as they are, and some would pass for a day in another order.
bool is_year_and_month(double number) {
  const double month = std::fmod(number, 100);
  return number > 195000 && number < 205000 && month == std::trunc(month) && month >= 1 && month <= 12;
}

// A column's values in each order of year, month and day, and then as numbers. Only those that read every row are left.
class TimeReadings {
 public:
  TimeReadings(const Grid& grid, const std::string& order) : grid_(grid), order_(order) {
    for (std::size_t k = 0; k < date_orders.size(); ++k)
      if (order.empty() || order == date_orders[k]) left_.push_back(k);
    if (order.empty()) left_.push_back(as_number);
  }

  void add(std::size_t row, Field field) {
    const std::string_view text = field.text;
    if (is_gap(grid_.at(row, *grid_.time)) || is_missing(text))
      throw core::Refusal("{}: the time is missing. Fill it in, or remove the row.", grid_.place(row, *grid_.time));
    short_months_ = short_months_ && is_short_month(text);
    const Moments moments = mostly_dates() ? read_date(text) : Moments();
    if (std::ranges::none_of(moments, &std::optional<double>::has_value) && no_dates_++ == 0)
      first_no_date_ = fmt::format("{}: {}", grid_.place(row, *grid_.time), shown(text));
    std::erase_if(left_, [&](std::size_t k) {
      const std::optional<double> value = k == as_number ? read_number(field, grid_.header.notation) : moments[k];
      if (value) values_[k].push_back(*value);
      return !value;
    });
    if (left_.empty())
      throw core::Refusal("{}: {} is not a date{}{}. Write each as a number, or as in 2024-01-31 13:45.",
                          grid_.place(row, *grid_.time), shown(text),
                          order_.empty() ? " or a number" : " in the order " + order_,
                          row > 0 ? " like those above it" : "");
    const auto differs = [&](std::size_t k) { return k != as_number && moments[k] != moments[left_[0]]; };
    if (doubt_.empty() && std::ranges::any_of(left_, differs))
      doubt_ = fmt::format("{}: {}", grid_.place(row, *grid_.time), shown(text));
  }

  std::vector<double> settle() {
    if (left_.back() == as_number && std::ranges::all_of(values_[as_number], is_year_and_month)) {
      left_ = {as_number};
      return std::move(values_[as_number]);
    }
    if (left_.size() > 1) std::erase(left_, as_number);
    if (are_numbers() && no_dates_ > 0 && mostly_dates())
      throw core::Refusal("{} is not a date, as nearly all the others are. Correct it, or remove the row.",
                          first_no_date_);
    // 31/01/24 is seldom meant year first, and read so a month's days would be spread over decades.
    if (left_.size() > 1 && left_[0] == 0 && span(0) > span(left_[1])) left_.erase(left_.begin());
    // Days that cross a month's end, read as months, are spread over decades.
    constexpr double twenty_years = 20 * 365 * 86400.0;
    if (short_months_ && order_.empty() && span(left_[0]) > twenty_years)
      throw core::Refusal(
          "{}: these may be days without a year. If so, add the year. If they are months, give --dates {}.",
          grid_.place(0, *grid_.time), date_orders[left_[0]]);
    if (std::ranges::all_of(left_, [&](std::size_t k) { return values_[k] == values_[left_[0]]; }))
      return std::move(values_[left_[0]]);
    std::vector<std::string> flags(left_.size());
    std::ranges::transform(left_, flags.begin(),
                           [](std::size_t k) { return fmt::format("--dates {}", date_orders[k]); });
    throw core::Refusal("{} is ambiguous, and no other date settles the order of day, month and year. Give {}.", doubt_,
                        core::join(flags, " or "));
  }

  bool are_numbers() const { return left_[0] == as_number; }

 private:
  static constexpr std::size_t as_number = date_orders.size();

  bool mostly_dates() const { return no_dates_ <= grid_.rows() / 20; }

  double span(std::size_t k) const { return std::ranges::max(values_[k]) - std::ranges::min(values_[k]); }

  const Grid& grid_;
  const std::string& order_;
  bool short_months_ = true;  // all are like 06/22
  std::size_t no_dates_ = 0;
  std::string first_no_date_;
  std::vector<std::size_t> left_;
  std::array<std::vector<double>, as_number + 1> values_;
  std::string doubt_;  // the first cell that they differ on
};

// Ranks are the same for every spelling of the times, and so is the data set's hash.
void turn_to_ranks(std::vector<double>& times) {
  std::vector<double> distinct = times;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  for (double& time : times) time = static_cast<double>(std::ranges::lower_bound(distinct, time) - distinct.begin());
}

}  // namespace

void take_times(const Grid& grid, const Names& held_out, Loaded& loaded) {
  if (!grid.time) {
    const core::Rows rows = loaded.dataset.all_rows();
    loaded.dataset.times.assign(rows.begin(), rows.end());
    loaded.time = row_order;
    return;
  }
  // The grid keeps only so many of a column's words.
  const std::string& given = loaded.origin.options.dates;
  TimeReadings readings(grid, given.empty() ? grid.header.columns[*grid.time].date_order : given);
  read_again(loaded.dataset, loaded.origin,
             [&](std::size_t index, const Row& row) { readings.add(index, row[*grid.time]); });
  for (std::size_t i = 0; i < held_out.size(); ++i) readings.add(loaded.origin.rows + i, {held_out[i]});
  loaded.dataset.times = readings.settle();
  const auto [first, last] = std::ranges::minmax_element(loaded.dataset.times);
  const auto told = [&](auto time) {
    return fmt::format("{} on line {}", readings.are_numbers() ? core::format_number(*time) : day_text(*time),
                       grid.origins[time - loaded.dataset.times.begin()].line);
  };
  loaded.time = grid.name(*grid.time);
  note(loaded.dataset.findings, "time", {loaded.time},
       "Column {} is read as {}; the earliest is {}, and the latest {}.", shown(loaded.time),
       readings.are_numbers() ? "numbers, not dates" : "dates", told(first), told(last));
  turn_to_ranks(loaded.dataset.times);
}

}  // namespace skewbench::data
