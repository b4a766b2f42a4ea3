#include "driver/commands/scratch_pool.hpp"

namespace clcheck {

std::shared_ptr<ScratchPool> ScratchPool::of(const cl::Context& context) {
    static std::mutex mutex;
    static std::map<cl_context, std::weak_ptr<ScratchPool>> pools;
    const std::lock_guard lock(mutex);
    std::erase_if(pools, [](const auto& entry) { return entry.second.expired(); });
    auto pool = pools[context()].lock();
    if (!pool) {
        pools[context()] = pool = std::make_shared<ScratchPool>(context);
    }
    return pool;
}

std::shared_ptr<cl::Buffer> ScratchPool::take(std::size_t size) {
    const std::lock_guard lock(mutex_);
    auto buffer = std::make_unique<cl::Buffer>();
    if (const auto fitting = idle_.lower_bound(size); fitting != idle_.end()) {
        size = fitting->first;
        *buffer = std::move(fitting->second);
        idle_.erase(fitting);
    } else {
        // The new buffer replaces one that was too small, so that growing launches do not pile them up.
        if (!idle_.empty()) {
            idle_.erase(std::prev(idle_.end()));
        }
        *buffer = cl::Buffer(context_, CL_MEM_READ_WRITE, size);
    }
    return {buffer.release(), [pool = shared_from_this(), size](cl::Buffer* returned) {
                const std::unique_ptr<cl::Buffer> owned(returned);
                const std::lock_guard returning(pool->mutex_);
                pool->idle_.emplace(size, std::move(*owned));
            }};
}

}  // namespace clcheck
