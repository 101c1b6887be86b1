#include "python/scoring.hpp"

#include "formats/typed/typed_table.hpp"
#include "jobs/intake.hpp"

namespace skewbench::python {

Scored score_frame(const pipeline::LiveModel& live, std::string_view frame, bool named, bool outputs,
                   const std::vector<std::string>& allow) {
  constexpr std::size_t block_cells = std::size_t{1} << 20;
  const formats::TableOpener open_frame = formats::open_typed_bytes("X", frame);
  const formats::TableOpener open = [&] {
    std::unique_ptr<formats::TableSource> table = open_frame();
    table->header.named = named;
    return table;
  };
  data::Options options;
  for (const std::string& code : allow) data::set_option(options, "allow", code);
  data::SpecReader reader(open, live.saved.spec, options);
  jobs::Intake intake(live.saved, reader);
  core::Matrix all(0, outputs ? live.output_names().size() : core::score_width(live.saved.class_count()));
  const auto append = [&](const auto& values) { all.values.insert(all.values.end(), values.begin(), values.end()); };
  for (bool more = true; more; intake.clear()) {
    while (more && intake.rows.values.size() < block_cells) {
      more = reader.next();
      if (more) intake.take();
    }
    all.rows += intake.rows.rows;
    if (outputs)
      append(live.outputs(intake.rows).values);
    else
      append(live.score(intake.rows));
  }
  return {std::move(all), core::texts(intake.findings())};
}

}  // namespace skewbench::python
