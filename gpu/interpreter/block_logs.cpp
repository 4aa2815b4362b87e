#include "interpreter/block_logs.h"

#include <mutex>

#include "interpreter/interpreter.h"

namespace launchscope {

BlockLogs makeBlockLogProvider(const std::shared_ptr<const KernelInvocation>& invocation) {
    if (interpreter::findUnsupportedInstruction(*invocation->kernel)) return {};
    struct Cache {
        std::mutex mutex;
        std::shared_ptr<const BlockLog> last;
    };
    const auto cache = std::make_shared<Cache>();
    return [cache, invocation](uint64_t block) {
        const std::lock_guard lock(cache->mutex);
        if (!cache->last || cache->last->block != block)
            cache->last = std::make_shared<BlockLog>(interpreter::logBlock(*invocation, block));
        return cache->last;
    };
}

}  // namespace launchscope
