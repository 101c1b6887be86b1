#include "core/hash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "core/bytes.hpp"

namespace skewbench::core {

std::string sha256(std::initializer_list<std::string_view> parts) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::array<unsigned char, 32> digest{};
  bool ok = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
  for (const std::string_view part : parts) ok = ok && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  if (!ok || EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1)
    throw std::runtime_error("OpenSSL could not compute a SHA-256 hash");

  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string content_hash(const Dataset& dataset) {
  Packer layout;
  for (const Column& column : dataset.columns) layout(column.levels.size(), column.target_encoded());
  layout(dataset.labels, dataset.groups, dataset.folds, dataset.times, dataset.held_out);
  const std::string_view values(reinterpret_cast<const char*>(dataset.values.data()),
                                dataset.values.size() * sizeof(double));
  return sha256({layout.bytes, values});
}

}  // namespace skewbench::core
