#pragma once

#include <string>
#include <vector>

#include "compiler/nvrtc.h"
#include "data/typed_array.h"
#include "ptx/kernel.h"
#include "source/source_index.h"

namespace launchscope::source {

/// A value that the user can set: a parameter, a field of a struct that is passed by value, or a __constant__
/// variable that has no initialiser.
struct KernelArgument {
    std::string name;
    std::string typeName;
    ElementType type = ElementType::Float;
    bool pointer = false;
    bool readOnly = false;
    uint64_t componentCount = 1;  ///< Scalars in a pointer's element: 4 for float4.
    size_t parameter = 0;
    uint64_t offset = 0;  ///< Within the parameter.
    bool field = false;
    const ptx::Variable* constant = nullptr;

    uint64_t getElementBytes() const { return componentCount * getElementSize(type); }
};

/// Adds code that makes the compiler describe the parameter types in the PTX, where a pointer is otherwise
/// only 64 bits. Only the compiler resolves all typedefs, macros and templates.
void addTypeProbe(compile::Source& source, const std::string& instance);

/// Throws InputError for a pointer to pointers, and for a struct that has a pointer to structs.
std::vector<KernelArgument> readSignature(const SourceIndex& sourceIndex,
                                          const Declaration& candidateDeclaration, const ptx::Kernel& kernel);

}  // namespace launchscope::source
