// The commands, each defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace skewbench::cli {

Command run_command();
Command report_command();
Command merge_command();
Command plot_command();
Command list_command();
Command submit_command();
Command time_command();
Command inspect_command();
Command datasets_list_command();
Command datasets_fetch_command();
Command plugin_new_command();
Command plugin_check_command();
Command resample_command();
Command fit_command();
Command predict_command();
Command evaluate_command();
Command update_command();
Command explain_command();
Command export_command();

}  // namespace skewbench::cli
