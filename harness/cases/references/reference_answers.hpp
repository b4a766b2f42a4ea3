#pragma once

#include <vector>

#include "cases/read/make_recording.hpp"
#include "cases/references/reference_runner.hpp"
#include "core/process/shared_file.hpp"

namespace clcheck {

/// The room that a reference fills, and its way from the reference's process to the worker's.
class ReferenceAnswers {
public:
    explicit ReferenceAnswers(const Recording& recording);
    ReferenceAnswers(const ReferenceAnswers&) = delete;
    ReferenceAnswers& operator=(const ReferenceAnswers&) = delete;

    [[nodiscard]] const std::vector<ReferenceArgument>& arguments() const { return arguments_; }

    void send(const SharedFile& file) const;
    /// Sets the buffers' `expected`, `isIntermediate` and `checkpoints`.
    static void receive(const SharedFile& file, Recording& recording);

private:
    const Recording& recording_;
    std::vector<Array> outputs_;
    std::vector<BufferHistory> histories_;
    std::vector<ReferenceArgument> arguments_;
};

}  // namespace clcheck
