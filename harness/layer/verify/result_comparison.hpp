#pragma once

#include "compare/launch_difference.hpp"
#include "layer/launch/checked_launch.hpp"
#include "layer/verify/argument_copies.hpp"

namespace clcheck::layer {

/// Holds what the checked kernel left in the copies against what the plain kernel left in the program's memory.
class ResultComparison {
public:
    /// Reads the copies as they are before the launch, once `filled` has ended.
    ResultComparison(const Launch& launch, const ArgumentCopies& copies, const std::vector<cl::Event>& filled)
        : launch_(launch), copies_(copies), before_(copies.read(filled)) {}

    /// Both kernels have ended. On a difference, the checked one loses its trust, and `findings` may get a warning.
    void judge(const std::vector<Argument>& originals, std::vector<Finding>& findings) const;

private:
    using Contents = ArgumentCopies::Contents;

    struct WorstArgument {
        std::size_t index = 0;
        LaunchDifference difference;
    };

    [[nodiscard]] WorstArgument compare(const std::vector<Argument>& originals, const Contents& checked,
                                        const Contents& plain) const;
    [[nodiscard]] Contents runPlainOnCopies() const;

    const Launch& launch_;
    const ArgumentCopies& copies_;
    Contents before_;
};

}  // namespace clcheck::layer
