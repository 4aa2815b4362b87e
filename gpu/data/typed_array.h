#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "support/host_array.h"

namespace launchscope {

enum class ElementType { Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float, Double };

/// Calls `visitor` with a zero of the C++ type.
template <class Visitor>
decltype(auto) visitType(ElementType type, Visitor&& visitor) {
    switch (type) {
        case ElementType::Int8: return visitor(int8_t{});
        case ElementType::Uint8: return visitor(uint8_t{});
        case ElementType::Int16: return visitor(int16_t{});
        case ElementType::Uint16: return visitor(uint16_t{});
        case ElementType::Int32: return visitor(int32_t{});
        case ElementType::Uint32: return visitor(uint32_t{});
        case ElementType::Int64: return visitor(int64_t{});
        case ElementType::Uint64: return visitor(uint64_t{});
        case ElementType::Float: return visitor(float{});
        case ElementType::Double: break;
    }
    return visitor(double{});
}

inline size_t getElementSize(ElementType type) {
    return visitType(type, [](auto zero) { return sizeof(zero); });
}

/// A buffer's contents. They are immutable, so results and caches share them.
struct TypedArray {
    ElementType type = ElementType::Float;
    std::shared_ptr<const HostArray> array;

    uint64_t size() const { return array->bytes() / getElementSize(type); }
    double number(uint64_t index) const;

    /// The shortest text that reads back as the same value.
    std::string text(uint64_t index) const;
};

}  // namespace launchscope
