#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/base/bytes.h"

// Stores a value by the one list of its members, which a class gives as
//   auto Members() { return std::tie(a_, b_); }
// That list is part of the stored format.
namespace cutoffd {

namespace archive {

template <typename T>
concept HasMembers = requires(T value) { value.Members(); };
template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Map = requires { typename T::mapped_type; };
template <typename T>
concept FixedSize = requires { sizeof(std::tuple_size<T>); };
template <typename T>
concept Array = FixedSize<T> && requires(T value) { value.begin(); };

}  // namespace archive

template <typename T>
void Archive(ByteWriter& out, T&& value) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Plain, Time>) {
    out.Instant(value);
  } else if constexpr (std::is_same_v<Plain, Duration>) {
    out.Signed(value.count());
  } else if constexpr (std::is_same_v<Plain, std::string>) {
    out.Text(value);
  } else if constexpr (std::is_same_v<Plain, double>) {
    // Reversed, since whole numbers end in zero bytes.
    out.Unsigned(__builtin_bswap64(std::bit_cast<uint64_t>(value)));
  } else if constexpr (std::is_integral_v<Plain> || std::is_enum_v<Plain>) {
    out.Signed(static_cast<int64_t>(value));
  } else if constexpr (archive::HasMembers<Plain>) {
    // A map's keys are const, and Members only lists.
    Archive(out, const_cast<Plain&>(value).Members());
  } else if constexpr (archive::Optional<Plain>) {
    out.Unsigned(value ? 1 : 0);
    if (value) Archive(out, *value);
  } else if constexpr (archive::FixedSize<Plain> && !archive::Array<Plain>) {
    std::apply([&](auto&... parts) { (Archive(out, parts), ...); }, value);
  } else {
    if constexpr (!archive::Array<Plain>) out.Unsigned(value.size());
    for (auto& item : value) Archive(out, item);
  }
}

template <typename T>
void Restore(ByteReader& in, T&& value) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Plain, Time> || std::is_same_v<Plain, Duration>) {
    value = Plain(Duration(in.Signed()));
  } else if constexpr (std::is_same_v<Plain, std::string>) {
    value = in.Text();
  } else if constexpr (std::is_same_v<Plain, double>) {
    value = std::bit_cast<double>(__builtin_bswap64(in.Unsigned()));
  } else if constexpr (std::is_integral_v<Plain> || std::is_enum_v<Plain>) {
    value = static_cast<Plain>(in.Signed());
  } else if constexpr (archive::HasMembers<Plain>) {
    Restore(in, value.Members());
  } else if constexpr (archive::Optional<Plain>) {
    value.reset();
    if (in.Unsigned() != 0) Restore(in, *(value = typename Plain::value_type{}));
  } else if constexpr (archive::FixedSize<Plain> && !archive::Array<Plain>) {
    std::apply([&](auto&... parts) { (Restore(in, parts), ...); }, value);
  } else if constexpr (archive::Map<Plain>) {
    for (auto count = in.Unsigned(); count > 0; --count) {
      typename Plain::key_type key{};
      Restore(in, key);
      Restore(in, value[key]);
    }
  } else {
    if constexpr (!archive::Array<Plain>) value.resize(in.Unsigned());
    for (auto& item : value) Restore(in, item);
  }
}

}  // namespace cutoffd
