#include "data/schema.hpp"

namespace skewbench::data {

Schema schema_of(const core::Dataset& dataset, const Origin& origin) {
  return {.features = dataset.columns,
          .target = dataset.target,
          .positive = dataset.positive,
          .negative = dataset.negative,
          .against_rest = origin.against_rest,
          .named = origin.header.named,
          .sparse = origin.header.open_ended,
          .width = origin.header.columns.size(),
          .target_position = origin.target,
          .positions = {origin.features.begin(), origin.features.end()},
          .separator = origin.header.separator,
          .notation = origin.header.notation,
          .encoding = origin.options.encoding,
          .missing = origin.options.missing};
}

}  // namespace skewbench::data
