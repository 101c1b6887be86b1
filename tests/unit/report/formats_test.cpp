// The formats and the plots, apart from any results.
#include <doctest/doctest.h>

#include <cmath>

#include "core/random.hpp"
#include "core/text.hpp"
#include "made_up.hpp"
#include "render/characters.hpp"
#include "render/chart.hpp"
#include "render/document.hpp"

using namespace skewbench;
using testing::has;

TEST_CASE("names stay text in every format") {
  const render::Document document{
      render::Table{.columns = {{"=a_b&c#1%<i>", false}, {"[x]|*y*"}},
                    .rows = {{"数据\n\x1b[2J", {"\\1 -- é", render::TableCell::Tone::best}}}}};
  CHECK(has(to_markdown(document), R"(| =a_b&amp;c#1%&lt;i&gt; | \[x\]\|\*y\* |)"));
  CHECK(has(to_html(document, ""), ">=a_b&amp;c#1%&lt;i&gt;<"));
  CHECK(has(to_latex(document), R"(=a\_b\&c\#1\%\textless{}i\textgreater{} & {[}x{]}\textbar{}{*}y{*})"));
  CHECK(has(to_latex(document), R"(\textbf{\textbackslash{}1 -{}- é})"));

  const std::string terminal = to_terminal(document, 80);
  CHECK_FALSE(has(terminal, "\x1b"));
  const std::vector<std::string> lines = core::split(terminal, '\n');
  CHECK(lines[2].size() - lines[1].size() == 2 + 2 + 1);  // two wide letters, a replaced one and an accented one
}

TEST_CASE("a wide table is cut to the terminal's width, and every part names its rows") {
  render::Table table{.columns = {{"name", false}}, .rows = {{"row"}}};
  for (int i = 0; i < 30; ++i) {
    table.columns.push_back({"column" + std::to_string(i) + '.'});
    table.rows[0].emplace_back("0.123 ± 0.456");
  }
  CHECK(has(render::to_html({table}, ""), "Scroll for all 30 columns."));
  const std::string text = render::to_terminal({table}, 80);
  for (const render::TableColumn& column : table.columns) CHECK(has(text, column.heading));
  for (const std::string& line : core::split(text, '\n')) {
    CHECK(render::display_width(line) <= 80);
    CHECK(has(line, "0.123") == line.starts_with("row"));
  }
}

TEST_CASE("an axis has round ticks inside it, whatever its values") {
  core::Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const double low = std::pow(10, 24 * random.uniform() - 12);
    const std::vector<double> values{low, low * (trial % 5 == 0 ? 1 : 1 + std::pow(10, 9 * random.uniform() - 3))};
    const render::AxisScale scale({.log = trial % 2 == 0}, values);
    const std::vector<render::Tick> ticks = scale.ticks(7);
    CHECK(ticks.size() >= 2);
    CHECK(ticks.size() <= 7);
    for (const render::Tick& tick : ticks) {
      CHECK(std::abs(scale.share(tick.value) - 0.5) < 0.5001);
      CHECK(scale.share(*core::parse_number(tick.label)) == doctest::Approx(scale.share(tick.value)));
    }
  }
  const render::Panel panel{.x = {.log = true}, .traces = {{.points = {{0, 1}, {1, NAN}, {1, 1}, {INFINITY, 2}}}}};
  CHECK_FALSE(has(render::draw_chart("", {panel}), "nan"));
}
