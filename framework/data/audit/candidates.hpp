// What the searches for dependent rows share: a column's values as groups, and the columns that are no features.
#pragma once

#include "data/audit/checks.hpp"

namespace skewbench::data::audit {

using Columns = std::vector<std::size_t>;

inline constexpr double clear_z = 4;

// The features that vary.
Columns columns_but(const Excerpt& excerpt, std::optional<std::size_t> left_out);

// Those with many values. Coarse columns go together in any table that was planned or sorted.
Columns measurements_among(const Excerpt& excerpt, Columns columns);

// The excerpt's rows, by rising key.
core::Rows order_of(const Ranked& key);

// A gap joins no rows, and nor does a value that a third of them have.
core::Rows groups_of(const Ranked& key);

std::size_t count_repeated(const Ranked& key);

// Rows beyond the last cell have a gap.
ValueOf values_of(std::vector<double> cells);

// Words become numbers that no id is.
ValueOf values_of(const Aside& aside);

bool has_words(const Aside& aside);
bool holds_dates(const Aside& aside);

// An excerpt of the rows whose texts are read, if that is not all of them.
std::optional<Excerpt> head_of(const Excerpt& excerpt, const Context& context);

}  // namespace skewbench::data::audit
