// A protobuf message, as bytes (protobuf.dev/programming-guides/encoding). The protobuf library would add to the start
// of every command, and only two of its wire types are needed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::onnx {

struct Message {
  std::string bytes;

  Message& add(int field, std::int64_t number) {
    add_varint(field << 3);
    add_varint(number);
    return *this;
  }

  Message& add(int field, std::string_view text) {
    add_varint(field << 3 | 2);
    add_varint(std::ssize(text));
    bytes += text;
    return *this;
  }

  Message& add(int field, const Message& inner) { return add(field, inner.bytes); }

  // A repeated field. Numbers are packed.
  template <class T>
  Message& add(int field, const std::vector<T>& items) {
    if constexpr (std::is_floating_point_v<T>) {
      add(field, std::string_view(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)));
    } else if constexpr (std::is_integral_v<T>) {
      Message packed;
      for (const T item : items) packed.add_varint(item);
      add(field, packed);
    } else {
      for (const T& item : items) add(field, std::string_view(item));
    }
    return *this;
  }

 private:
  void add_varint(std::int64_t number) {
    auto bits = static_cast<std::uint64_t>(number);
    for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
    bytes += static_cast<char>(bits);
  }
};

}  // namespace skewbench::onnx
