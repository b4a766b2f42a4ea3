#include "compiler/checks/checks.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

// Room for the five arguments of a strided copy, as 32-bit words.
constexpr unsigned argumentBoxWords = 3;

/// Follows the events of async copies, and compares the arguments that the work-items of a group give.
class AsyncCopyCheck : public Observer {
public:
    using Observer::Observer;

    void onGroupCall(GroupCall& group) override {
        const Builtin builtin = builtinOf(group.call);
        const std::vector<std::string>& arguments = group.arguments;
        if (builtin.kind == BuiltinKind::AsyncCopy) {
            compareArguments(group, arguments);
            const unsigned site =
                rewriter.addSite({.rule = Rule::CopyNotAwaited, .operation = builtin.name}, group.call);
            group.result = rewriter.hold(group.afterVote, "int",
                                         fmt::format("clc_start_copy(clc, {}, {})", arguments.back(), site));
            return;
        }
        compareArguments(group, {arguments[0], fmt::format("clc_fold_events({}, {})", arguments[1], arguments[0])});
        const unsigned site = rewriter.addSite({.rule = Rule::InvalidEvent}, group.call);
        rewriter.addSite({.rule = Rule::ReleasedEvent}, group.call);
        group.afterVote.add(fmt::format("clc_wait(clc, {}, {}, {})", arguments[1], arguments[0], site));
    }

    void atKernelExit(Steps& steps) override { steps.add(isNeeded() ? "clc_require_no_copies(clc)" : ""); }

    void setUp(KernelEntry& entry) override {
        if (!isNeeded()) {
            return;
        }
        entry.field("ulong", "pending", "0");
        entry.field("uint", "events", "0");
        entry.field("uint", "copy_event", "0");
        entry.line("uint clc_copy_sites[CLC_EVENTS]");
        entry.field("__private uint *", "copy_sites", "clc_copy_sites");
        if (comparesArguments()) {
            entry.localField("volatile __local uint *", "argument_box", std::to_string(argumentBoxWords));
            rewriter.result.ballotWords += argumentBoxWords;
        }
    }

    void addRuntime(std::string& text) const override { text += isNeeded() ? embedded::asyncEventsRuntime : ""; }

private:
    [[nodiscard]] bool isNeeded() const {
        return rewriter.code.uses(BuiltinKind::AsyncCopy) || rewriter.code.uses(BuiltinKind::Wait);
    }

    [[nodiscard]] bool comparesArguments() const {
        return rewriter.checks(Rule::GroupArguments) &&
               !rewriter.plan.request.specialization.concessions.has(Concession::NoBallots);
    }

    /// Each work-item finds there what one of them wrote.
    void compareArguments(GroupCall& group, const std::vector<std::string>& values) {
        if (!comparesArguments()) {
            return;
        }
        const Site site{.rule = Rule::GroupArguments, .operation = builtinOf(group.call).name};
        std::string firstDifferent;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::string own = rewriter.hold(group.beforeVote, "uint", "(uint)(size_t)" + values[index]);
            group.beforeVote.add(fmt::format("clc->argument_box[{}] = {}", index, own));
            firstDifferent += fmt::format("clc->argument_box[{0}] != {1} ? {0} : ", index, own);
        }
        const std::string index = rewriter.hold(group.afterVote, "int", firstDifferent + "-1");
        group.afterVote.add(rewriter.require(index + " < 0", site, group.call, {index}));
    }
};

}  // namespace

std::unique_ptr<Observer> checkAsyncCopies(Rewriter& rewriter) {
    return std::make_unique<AsyncCopyCheck>(rewriter);
}

}  // namespace clcheck
