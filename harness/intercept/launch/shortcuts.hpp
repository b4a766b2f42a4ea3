#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/launch/launch_report.hpp"
#include "intercept/launch/verdict_memo.hpp"

namespace clcheck::layer {

/// The ways to a launch's verdict that cost less than its full check. None changes a buffer, and each that succeeds
/// fills in the report, and sees to the record of written bytes.
class Shortcuts {
public:
    Shortcuts(Call& call, const Launch& launch, const BufferRecords& records, LaunchReport& report);

    /// Whether the user's options and the kind of the arguments allow any.
    static bool areOpenTo(const Launch& launch, const std::vector<std::size_t>& footprintArguments);

    /// Takes the verdict on an equal launch.
    bool recall();
    /// Settles what the host can, and screens the rest.
    bool clear(const std::vector<Argument>& arguments, const Range& range, LaunchOptions options);
    /// For the outcome in the report, of a run with these arguments and options.
    void remember(const std::vector<Argument>& arguments, const LaunchOptions& options);

private:
    [[nodiscard]] VerdictMemo::Question question() const;
    [[nodiscard]] WrittenState stateOf(std::size_t argument) const;
    /// Whether the launch reads only written bytes, and the host knows which are written afterwards.
    [[nodiscard]] bool isSettledBy(std::size_t argument, const std::optional<proof::Reach>& reach) const;
    void markOnceAccepted(std::size_t argument, const Region& written);
    [[nodiscard]] std::vector<bool> mapsNeeded(const std::vector<std::size_t>& partlyWritten) const;

    Call& call_;
    const Launch& launch_;
    const BufferRecords& records_;
    LaunchReport& report_;
    /// Whether the model has all earlier writes, and they will run in the order that it knows.
    bool isOrderKnown_;
    std::optional<Settlement> settlement_;
};

}  // namespace clcheck::layer
