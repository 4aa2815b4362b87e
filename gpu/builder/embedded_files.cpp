#include "builder/embedded_files.h"

namespace launchscope::builder {

std::span<const EmbeddedFile> getEmbeddedFiles() {
    static constexpr EmbeddedFile kFiles[] = {
#include "program_files.inc"
    };
    return kFiles;
}

}  // namespace launchscope::builder
