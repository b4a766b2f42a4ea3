#include "compiler/observe/conditions.hpp"
#include "compiler/observe/observers.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/rewrite/statements.hpp"
#include "compiler/runtime_text.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

/// Whether work-items can enter or leave the statement other than at its start and its end.
bool isLeaky(const clang::Stmt* node, bool inLoop = false, bool inSwitch = false) {
    if (isa<clang::ReturnStmt, clang::GotoStmt, clang::LabelStmt>(node) ||
        (isa<clang::SwitchCase>(node) && !inSwitch) || (isa<clang::ContinueStmt>(node) && !inLoop) ||
        (isa<clang::BreakStmt>(node) && !inLoop && !inSwitch)) {
        return true;
    }
    return std::ranges::any_of(evaluatedChildren(node), [&](const clang::Stmt* child) {
        return isLeaky(child, inLoop || asLoop(node).has_value(), inSwitch || isa<clang::SwitchStmt>(node));
    });
}

bool holdsCode(const clang::Stmt* statement) {
    return isa<clang::DeclStmt>(statement) ? std::ranges::any_of(declaredVariables(statement), &clang::VarDecl::hasInit)
                                           : !isa<clang::NullStmt>(statement);
}

/// Gives a mark to each block of statements that run equally often, and sets or counts it where the block starts.
class Coverage : public Observer {
public:
    explicit Coverage(Rewriter& owner) : Observer(owner), map_(owner.result.coverage), starts_(owner.marks) {
        const Residue& residue = rewriter.plan.request.specialization.residue;
        if (observation() >= Observation::Survey || !(residue.isEverything || residue.hasLines)) {
            return;
        }
        for (const clang::Decl* declaration : rewriter.plan.tree.declarations()) {
            const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
            if (function != nullptr && function->doesThisDeclarationHaveABody()) {
                surveyFunction(function);
            }
        }
        if (!counts() && map_.marks > CLC_MOST_MARKS) {
            map_ = {};
            starts_.clear();
        }
    }

    void onArrival(const clang::Stmt* statement, Steps& steps) override { steps.add(markAt(statement)); }

    void onValue(const clang::Expr* value, std::string& text) override {
        if (!isCondition(rewriter.code, value)) {
            return;
        }
        Steps steps = beforeCondition(value);
        if (conditions_.contains(value)) {
            text = rewriter.hold(steps, "bool", "(" + text + ") != 0");
            steps.add(countOutcome(value, text));
        }
        text = steps.then(text);
    }

    void onPointer(const clang::Expr* value, Pointer& pointer) override {
        if (isCondition(rewriter.code, value)) {
            pointer.steps.add(beforeCondition(value));
            pointer.steps.add(conditions_.contains(value) ? countOutcome(value, pointer.value) : "");
        }
    }

    void atKernelExit(Steps& steps) override {
        for (unsigned word = 0; word < flagWords(); ++word) {
            steps.add(fmt::format("clc_publish_marks(clc, {0}, clc->marks{0})", word));
        }
    }

    void setUp(KernelEntry& entry) override {
        for (unsigned word = 0; word < flagWords(); ++word) {
            entry.field("uint", fmt::format("marks{}", word), "0");
        }
        if (counts() && map_.marks != 0) {
            entry.field("__global ulong *", "counts",
                        fmt::format("{} + clc_group_number() % CLC_COUNT_STRIPES * {}",
                                    entry.parameter(KernelEntry::Role::Observations, "__global ulong *"), map_.marks));
        }
    }

    void addRuntime(std::string& text) const override { text += map_.marks == 0 ? "" : embedded::coverageRuntime; }

private:
    /// A block gets its mark from the first statement that needs one.
    using BlockMark = std::optional<unsigned>;

    [[nodiscard]] Observation observation() const { return rewriter.plan.request.specialization.observation; }
    [[nodiscard]] bool counts() const {
        return observation() == Observation::Counts || observation() == Observation::Comparisons;
    }
    [[nodiscard]] unsigned flagWords() const { return counts() ? 0 : (map_.marks + 31) / 32; }

    [[nodiscard]] std::string markAt(const clang::Stmt* statement) const {
        const auto start = starts_.find(statement);
        if (start == starts_.end()) {
            return {};
        }
        return counts() ? fmt::format("clc_count_mark(clc->counts + {})", start->second)
                        : fmt::format("clc->marks{} |= {}u", start->second / 32, 1U << (start->second % 32));
    }

    [[nodiscard]] Steps beforeCondition(const clang::Expr* condition) const {
        Steps steps;
        const clang::Stmt* statement = rewriter.code.user(condition);
        steps.add(isElseIf(rewriter.code, statement) ? markAt(statement) : "");
        return steps;
    }

    [[nodiscard]] std::string countOutcome(const clang::Expr* condition, const std::string& value) const {
        return fmt::format("clc_count_mark(clc->counts + {} + !{})", conditions_.at(condition), value);
    }

    void surveyFunction(const clang::FunctionDecl* function) {
        isReachable_ = function == rewriter.code.kernel() || rewriter.code.reaches(function);
        if (!isReachable_ && observation() != Observation::Counts) {
            return;
        }
        BlockMark block = function == rewriter.code.kernel() && !counts() ? BlockMark(entryMark) : std::nullopt;
        survey(function->getBody(), block, {});
        forEachNode(counts() ? function->getBody() : nullptr, [&](const clang::Stmt* node) {
            const clang::Expr* condition = isa<clang::SwitchStmt>(node) ? nullptr : decidingValueOf(node);
            if (condition != nullptr && !condition->isEvaluatable(rewriter.context)) {
                const unsigned mark = newMarks(2);
                conditions_[condition] = mark;
                map_.conditions.push_back({rewriter.plan.tree.locate(condition->getBeginLoc()), mark});
            }
        });
    }

    unsigned newMarks(unsigned count) {
        return isReachable_ ? std::exchange(map_.marks, map_.marks + count) : unreachableMark;
    }

    /// `head` is the line of the statement around it, which has run if this one has.
    void survey(const clang::Stmt* statement, BlockMark& block, const Location& head) {
        if (const auto* compound = dyn_cast<clang::CompoundStmt>(statement)) {
            for (const clang::Stmt* inner : compound->body()) {
                survey(inner, block, head);
            }
        } else if (isa<clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt>(statement)) {
            block = isa<clang::AttributedStmt>(statement) ? block : std::nullopt;
            survey(evaluatedChildren(statement).back(), block, head);
        } else if (holdsCode(statement)) {
            const Location place = rewriter.plan.tree.locate(statement->getBeginLoc());
            if (place.line != 0 && (place.line != head.line || place.file != head.file)) {
                markLine(statement, block, place);
            }
            for (const clang::Stmt* body : bodiesOf(statement)) {
                BlockMark own;
                survey(body, own, place);
            }
            block = isLeaky(statement) ? std::nullopt : block;
        }
    }

    void markLine(const clang::Stmt* statement, BlockMark& block, const Location& place) {
        // The mark of an `else if` goes into its condition, and a constant is not rewritten.
        if (isElseIf(rewriter.code, statement) && decidingValueOf(statement)->isEvaluatable(rewriter.context)) {
            return;
        }
        if (!block) {
            block = starts_[statement] = newMarks(1);
        }
        map_.lines.push_back({place, *block});
    }

    static std::vector<const clang::Stmt*> bodiesOf(const clang::Stmt* statement) {
        if (const auto* branch = dyn_cast<clang::IfStmt>(statement)) {
            return branch->getElse() == nullptr ? std::vector{branch->getThen()}
                                                : std::vector{branch->getThen(), branch->getElse()};
        }
        if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
            return {selection->getBody()};
        }
        const auto loop = asLoop(statement);
        return loop ? std::vector{loop->body} : std::vector<const clang::Stmt*>{};
    }

    CoverageMap& map_;
    std::unordered_map<const clang::Stmt*, unsigned>& starts_;
    std::unordered_map<const clang::Expr*, unsigned> conditions_;
    bool isReachable_ = true;
};

}  // namespace

std::unique_ptr<Observer> markCoverage(Rewriter& rewriter) {
    return std::make_unique<Coverage>(rewriter);
}

}  // namespace clcheck
