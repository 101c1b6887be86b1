// The recipes of one split as a tree of shared prefixes: each sampler step is a node, and each fit a leaf.
#pragma once

#include "study/plan.hpp"

namespace skewbench::run {

// One setting of one method.
struct Claim {
  std::uint32_t series = 0;
  std::uint32_t setting = 0;
  std::uint32_t bags = 0;

  bool needs_bag(std::uint32_t bag) const { return bag == 0 ? bags == 0 : bag <= bags; }
  void fields(auto& visit) { visit(series, setting); }
};

// A fit, with the settings that share it. These differ only in their threshold, calibrator or number of bags.
struct Leaf {
  std::vector<std::uint32_t> path;  // the numbers of its nodes, from 1
  std::vector<Claim> claims;
};

// The branches from the root, each with its leaves in depth-first order. No two branches share a node. Children keep
// the order in which they are first claimed, which is the order that lets a method share most work.
std::vector<std::vector<Leaf>> grow_tree(const study::Plan& plan, const std::vector<Claim>& claims);

// How many sampler steps two leaves share.
std::size_t shared_steps(const Leaf& one, const Leaf& other);

}  // namespace skewbench::run
