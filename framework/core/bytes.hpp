// Values to bytes and back, for messages, cache keys and model files. Little-endian, without padding; a string or a
// vector is its 64-bit length and then its items. A struct takes part by listing its members:
//
//   void fields(auto& visit) { visit(name, levels); }
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace skewbench::core {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept Sequence = requires(T items) {
  typename T::value_type;
  items.data();
  items.size();
};

class Packer {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  std::string bytes;

 private:
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Sequence<T>) {
      using Item = typename T::value_type;
      put<std::uint64_t>(value.size());
      if constexpr (Plain<Item>)
        bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Item));
      else
        for (const Item& item : value) put(item);
    } else {
      const_cast<T&>(value).fields(*this);  // one list of members serves both directions; this one only reads
    }
  }
};

// Throws std::out_of_range where the bytes end too soon.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  bool finished() const { return rest_.empty(); }

 private:
  void require(std::uint64_t count, std::size_t size) const {
    if (count > rest_.size() / size) throw std::out_of_range("the data ends too soon");
  }

  void copy(void* target, std::size_t size) {
    require(size, 1);
    if (size > 0) std::memcpy(target, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  void get(bool& value) {
    std::uint8_t byte = 0;
    get(byte);
    value = byte != 0;
  }

  template <class T>
  void get(std::optional<T>& value) {
    bool present = false;
    get(present);
    value.reset();
    if (present) get(value.emplace());
  }

  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      copy(&value, sizeof value);
    } else if constexpr (Sequence<T>) {
      using Item = typename T::value_type;
      std::uint64_t count = 0;
      get(count);
      require(count, Plain<Item> ? sizeof(Item) : 1);
      value.resize(count);
      if constexpr (Plain<Item>)
        copy(value.data(), count * sizeof(Item));
      else
        for (Item& item : value) get(item);
    } else {
      value.fields(*this);
    }
  }

  std::string_view rest_;
};

template <class... T>
std::string pack(const T&... values) {
  Packer packer;
  packer(values...);
  return std::move(packer.bytes);
}

template <class T>
T unpack(std::string_view bytes) {
  T value{};
  Unpacker unpacker(bytes);
  unpacker(value);
  return value;
}

}  // namespace skewbench::core
