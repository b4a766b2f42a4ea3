#pragma once

#include <functional>
#include <list>
#include <optional>

#include "engine/rounding/rounding_study.hpp"

namespace clcheck {

/// Gives the right values as the reference computes them in double, for the buffers for which it can.
using ReferenceInDouble = std::function<WideOutputs()>;

/// Says whether the outputs of one recording are right. A stated tolerance decides. Else the fixed limits of the type
/// settle what they can, at no further cost, and the rest gets a tolerance for each element from runs in double.
class Judge {
public:
    Judge(RunsInDouble& runs, const Recording& recording, ReferenceInDouble reference = {})
        : runs_(runs), recording_(recording), reference_(std::move(reference)) {}

    /// Whether each buffer that has `expected` is right.
    bool accepts(const PassOutputs& outputs);

    /// As compareOutput. `output` must come from the recording's own kernels.
    std::optional<Finding> compare(BufferMoment moment, OutputComparison& output);

    /// Whether two runs of those kernels differ only by rounding.
    bool agree(BufferMoment moment, const std::vector<std::byte>& first, const std::vector<std::byte>& second);

    /// The `allowed` for outputs of edited kernels, which have no runs in double of their own: what other orders of the
    /// sums may cost, beside what is rightly lost in the `unedited` output. Empty where the limits are enough for that.
    std::vector<double> roomForEdits(std::size_t index, const std::vector<std::byte>& unedited);

    /// Adds the values of the reference in double that have become 0 or infinite in `expected`.
    void noteUnheld(std::size_t buffer, const Array& expected, UnheldValues& unheld);

private:
    enum class Against { Reference, OwnRun };

    std::optional<Finding> compare(BufferMoment moment, OutputComparison& output, Against against);
    /// Sets `allowed` and what explains it. Throws Error and cl::Error.
    void derive(BufferMoment moment, OutputComparison& output, Against against);
    RoundingStudy& studyOf(BufferMoment moment);
    /// Null where there are none.
    const std::vector<double>* referenceValues(BufferMoment moment);
    /// Null unless the reference gives values for it that have more digits than `expected`, or need no more.
    const std::vector<double>* exactlyExpected(BufferMoment moment, const Array& expected);

    RunsInDouble& runs_;
    const Recording& recording_;
    ReferenceInDouble reference_;
    std::optional<WideOutputs> referenceOutputs_;
    std::list<RoundingStudy> studies_;
    std::string obstacle_;  ///< Why nothing can be derived, once that is known.
};

}  // namespace clcheck
