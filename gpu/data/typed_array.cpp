#include "data/typed_array.h"

#include "support/text.h"

namespace launchscope {

double TypedArray::number(uint64_t index) const {
    return visitType(type,
                     [&](auto zero) { return static_cast<double>(array->as<decltype(zero)>()[index]); });
}

std::string TypedArray::text(uint64_t index) const {
    return visitType(type, [&](auto zero) { return toString(array->as<decltype(zero)>()[index]); });
}

}  // namespace launchscope
