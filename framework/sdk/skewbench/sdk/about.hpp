// What a method says of itself.
#pragma once

namespace skewbench {

struct About {
  const char* name = nullptr;
  const char* summary = "";
  const char* citation = nullptr;
  bool takes_weights = false;  // whether fit() honours DataView::weights()
  bool log_odds = false;       // whether a score is the log-odds of the positive class
  bool resamples = false;      // whether fit() balances the classes itself
  bool uses_columns = false;   // whether it reads DataView::category()
  bool uses_threads = false;   // whether it calls parallel_for()
  bool multiclass = false;     // whether it takes more than two classes at once
};

}  // namespace skewbench
