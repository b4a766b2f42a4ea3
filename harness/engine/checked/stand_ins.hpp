#pragma once

#include <memory>
#include <vector>

#include "core/protocol/program.hpp"
#include "driver/commands/launch.hpp"
#include "driver/commands/scratch_pool.hpp"

namespace clcheck {

/// Memory that a launch writes in place of its arguments, which it so leaves as they are. Arguments that overlap share
/// their stand-in in the same way, and what is only read needs none.
class StandIns {
public:
    /// Allocates, and enqueues nothing. If `isNeeded` is given, memory gets a stand-in only when that holds for one of
    /// its arguments. Throws cl::Error.
    StandIns(cl::CommandQueue queue, ScratchPool& pool, const KernelSignature& signature,
             const std::vector<Argument>& originals, const std::vector<bool>& isNeeded = {});

    [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }
    /// The arguments in memory that the kernel writes and that has no stand-in.
    [[nodiscard]] const std::vector<std::size_t>& exposed() const { return exposed_; }
    /// Copies the originals that the kernel also reads, behind `waitFor`, and puts the last copy in its place.
    void fill(std::vector<cl::Event>& waitFor) const;
    /// Gives the buffers back to the pool and lets go of the originals. Only blocks of shared memory stay, as OpenCL
    /// does not keep those for a command.
    void release();

private:
    struct Member;
    using Copy = std::function<cl::Event(const std::vector<cl::Event>& waitFor)>;

    void replaceObjects(const std::vector<Member>& group, ScratchPool& pool, bool isRead);
    void replaceImage(const std::vector<Member>& group, bool isRead);
    void replaceBlock(const std::vector<Member>& group, bool isRead);
    /// The same view of `copy`, which stands for the root from byte `start` on.
    cl::Memory viewLike(cl_mem view, const cl::Memory& copy, std::size_t start);

    cl::CommandQueue queue_;
    std::vector<Argument> arguments_;
    std::vector<std::size_t> exposed_;
    std::vector<Copy> copies_;
    std::vector<std::shared_ptr<cl::Buffer>> pooled_;
    std::vector<cl::Memory> parents_;  ///< Of images, since not every driver keeps them alive.
    std::vector<std::shared_ptr<void>> blocks_;
};

}  // namespace clcheck
