// Marching squares. The grid has a rim of points outside every region, so that each line closes.
#include <algorithm>
#include <map>

#include "render/scatter.hpp"

namespace skewbench::render {
namespace {

using GridPoint = std::pair<std::ptrdiff_t, std::ptrdiff_t>;  // its column and row, from -1 to the side
using GridEdge = std::pair<GridPoint, GridPoint>;             // from a point inside the region to one outside

struct RegionGrid {
  const Regions& regions;
  std::uint8_t label;

  std::ptrdiff_t side() const { return static_cast<std::ptrdiff_t>(regions.side); }
  bool on_rim(GridPoint at) const {
    return std::min(at.first, at.second) < 0 || std::max(at.first, at.second) == side();
  }
  std::size_t index(GridPoint at) const { return at.second * side() + at.first; }
  bool inside(GridPoint at) const { return !on_rim(at) && regions.winners[index(at)] == label; }

  // Where the lead falls to 0.
  Point crossing(const GridEdge& edge) const {
    const auto [in, out] = edge;
    double share = 0;
    if (!on_rim(out)) {
      const double both = regions.leads[index(in)] + regions.leads[index(out)];
      share = both > 0 ? regions.leads[index(in)] / both : 0.5;
    }
    const auto last = static_cast<double>(side() - 1);
    return {(in.first + share * (out.first - in.first)) / last, (in.second + share * (out.second - in.second)) / last};
  }

  // Going round a square, each edge that leaves the region is joined to the next one that enters it.
  void join_edges(GridPoint corner, std::map<GridEdge, GridEdge>& next) const {
    const auto [x, y] = corner;
    const std::array<GridPoint, 4> round{{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}};
    for (std::size_t leaves = 0; leaves < 4; ++leaves) {
      if (!inside(round[leaves]) || inside(round[(leaves + 1) % 4])) continue;
      std::size_t enters = leaves + 2;
      while (!inside(round[enters % 4])) ++enters;
      next[{round[leaves], round[(leaves + 1) % 4]}] = {round[enters % 4], round[(enters - 1) % 4]};
    }
  }
};

}  // namespace

std::vector<std::vector<Point>> outline_regions(const Regions& regions, std::uint8_t label) {
  const RegionGrid grid{regions, label};
  std::map<GridEdge, GridEdge> next;
  for (std::ptrdiff_t y = -1; y < grid.side(); ++y)
    for (std::ptrdiff_t x = -1; x < grid.side(); ++x) grid.join_edges({x, y}, next);
  std::vector<std::vector<Point>> rings;
  while (!next.empty()) {
    std::vector<Point>& ring = rings.emplace_back();
    for (auto link = next.extract(next.begin()); !link.empty(); link = next.extract(link.mapped()))
      ring.push_back(grid.crossing(link.key()));
  }
  return rings;
}

}  // namespace skewbench::render
