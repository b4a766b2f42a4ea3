#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Device memory for shadows and snapshots, reused from launch to launch: fresh memory costs more than clearing.
class ScratchPool : public std::enable_shared_from_this<ScratchPool> {
public:
    /// All kernels of a context share one pool, which lives as long as any of them.
    static std::shared_ptr<ScratchPool> of(const cl::Context& context);
    explicit ScratchPool(cl::Context context) : context_(std::move(context)) {}

    /// A buffer of at least this size with any contents. It returns to the pool with its last copy.
    std::shared_ptr<cl::Buffer> take(std::size_t size);

private:
    cl::Context context_;
    std::mutex mutex_;
    std::multimap<std::size_t, cl::Buffer> idle_;
};

}  // namespace clcheck
