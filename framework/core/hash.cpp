#include "core/hash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <memory>
#include <stdexcept>

#include "core/bytes.hpp"

namespace skewbench::core {

namespace {

class Digest {
 public:
  Digest() { require(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1); }
  void add(std::string_view bytes) { require(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1); }
  std::string finish() {
    std::array<unsigned char, 32> digest{};
    require(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  static void require(bool ok) {
    if (!ok) throw std::runtime_error("OpenSSL could not compute a SHA-256 hash");
  }
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

}  // namespace

std::string sha256(std::initializer_list<std::string_view> parts) {
  Digest digest;
  for (const std::string_view part : parts) digest.add(part);
  return digest.finish();
}

std::string file_sha256(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return {};
  Digest digest;
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> block;
  while (file.read(block.data(), block.size()).gcount() > 0) digest.add(std::string_view(block.data(), file.gcount()));
  return digest.finish();
}

std::string content_hash(const Dataset& dataset) {
  Packer layout;
  for (const Column& column : dataset.columns) layout(column.levels.size(), column.target_encoded());
  layout(dataset.labels, dataset.groups, dataset.folds, dataset.times, dataset.held_out);
  if (!dataset.weights.empty()) layout(dataset.weights);  // released stores know a table by its hash without them
  const std::string_view values(reinterpret_cast<const char*>(dataset.values.data()),
                                dataset.values.size() * sizeof(double));
  return sha256({layout.bytes, values});
}

}  // namespace skewbench::core
