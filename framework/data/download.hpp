// One file over HTTP or HTTPS.
#pragma once

#include <functional>
#include <string>

namespace skewbench::data {

// The whole body, or a std::runtime_error with the cause. `starting` is called unless the host is given up on: one that
// could not be reached is not tried again by this process, so a hundred sets cost one time-out.
std::string download(const std::string& url, const std::function<void()>& starting);

}  // namespace skewbench::data
