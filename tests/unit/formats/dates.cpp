#include <ctime>

#include "core/random.hpp"
#include "formats/date.hpp"
#include "reading.hpp"

namespace skewbench::formats {
namespace {

TEST_CASE("a moment that strftime spells is read back, in the order of its spelling") {
  struct Spelling {
    const char* pattern;
    std::size_t order;
    std::time_t step;  // the seconds that it tells apart
  };
  constexpr std::time_t day = 86400;
  core::Random random(1);
  for (const auto& [pattern, order, step] : {Spelling{"%Y-%m-%dT%H:%M:%SZ", 0, 1},
                                             {"%Y%m%dT%H%M%S", 0, 1},
                                             {"%d-%b-%y %H.%M.%S", 1, 1},
                                             {"%d%b%Y:%H:%M:%S", 1, 1},
                                             {"%m/%d/%y %I:%M %p", 2, 60},
                                             {"%A, %B %d, %Y", 2, day},
                                             {"%d%m%y", 1, day},
                                             {"%d.%m.%Y", 1, day}}) {
    for (int trial = 0; trial < 50; ++trial) {
      const std::time_t moment = (static_cast<std::time_t>(random.index(2'000'000'000)) - 500'000'000) / step * step;
      std::tm parts{};
      std::string text(64, '\0');
      text.resize(std::strftime(text.data(), text.size(), pattern, gmtime_r(&moment, &parts)));
      INFO(text);
      CHECK(read_date(text)[order] == static_cast<double>(moment));
      CHECK(day_text(static_cast<double>(moment)) ==
            fmt::format("{}-{:02}-{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday));
    }
  }
}

TEST_CASE("a month with a short year is a month, and no day") {
  const std::optional<double> june = read_date("2022-06-01")[0];
  CHECK(read_date("06/22") == Moments{std::nullopt, june, june});
  CHECK(read_date("22/06") == Moments{june, std::nullopt, std::nullopt});
  CHECK_FALSE(is_day("06/22"));
  CHECK_FALSE(is_date("1/2"));
}

}  // namespace
}  // namespace skewbench::formats
