#pragma once

#include <algorithm>
#include <span>

#include "compiler/analysis/kernel_plan.hpp"
#include "compiler/rewrite/long_chains.hpp"
#include "compiler/rewrite/observer.hpp"
#include "compiler/rewrite/outliner.hpp"
#include "compiler/rewrite/source_text.hpp"

namespace clcheck {

/// What is gathered while one function is rewritten.
struct FunctionScope {
    const clang::FunctionDecl* function = nullptr;
    /// Declarations of temporaries. Those of a local struct type stand after it, the others (under null) at the top.
    std::map<const clang::RecordDecl*, std::string> temporaries;
    bool isPredicated = false;
    /// Under predication: the statement that runs as a whole or not at all, and the label after it.
    const clang::Stmt* chunk = nullptr;
    std::string chunkEnd;
    std::string result;
    /// In the fast copy of a loop: what the test at its entry has covered.
    std::unordered_set<const clang::Expr*> checkedAhead;
};

/// The state of the pass that writes a kernel's checked source.
class Rewriter {
public:
    Rewriter(const KernelPlan& kernelPlan, std::span<const ObserverFactory> factories);

    const KernelPlan& plan;
    const clang::ASTContext& context;
    const KernelCode& code;
    const SourceText text;
    const ObjectTable& objects;
    const PointsTo& pointsTo;
    const ValueRanges& ranges;

    CheckedSource result;
    std::vector<const clang::Expr*> siteNodes;
    std::unordered_map<const clang::Stmt*, unsigned> marks;
    FunctionScope scope;
    LongChains chains{*this};
    Outliner outliner{*this};
    /// File-scope text that the current function needs before it.
    std::string helpers;
    /// The members that this kernel adds to clc_state.
    std::string stateFields;
    /// Calls that were evaluated ahead of their statement, and what stands for them.
    std::unordered_map<const clang::Expr*, Pointer> evaluated;

    /// Calls one hook of every observer.
    void notify(auto hook, auto&&... arguments) const {
        for (const auto& observer : observers_) {
            (*observer.*hook)(arguments...);
        }
    }
    [[nodiscard]] bool anyObserver(auto question, const auto& subject) const {
        return std::ranges::any_of(observers_, [&](const auto& observer) { return (*observer.*question)(subject); });
    }

    [[nodiscard]] bool checks(const Selector& selector) const { return plan.request.checks.has(selector); }
    /// False for a site that the host has settled.
    [[nodiscard]] bool isOpen(Rule rule, const clang::Expr* at) const;
    [[nodiscard]] bool isScreening() const { return plan.request.specialization.isScreen(); }
    /// Of the argument behind a buffer; defaults for other objects.
    [[nodiscard]] ArgumentFacts factsOf(unsigned object) const;

    [[nodiscard]] std::string typeName(clang::QualType type) const;
    [[nodiscard]] std::optional<ElementType> elementType(clang::QualType type) const;
    [[nodiscard]] std::string functionName(const clang::FunctionDecl* function) const;
    /// A number that is the same for the same key and different for others. It is never 0.
    unsigned numberFor(const void* key, int variant = 0);
    std::string freshName(std::string_view stem);

    std::string temporary(clang::QualType type);
    std::string temporary(const std::string& type);
    std::string temporaryArray(const std::string& type, std::uint64_t size);
    /// Adds a step that evaluates `value` once, and gives the name of its copy.
    std::string hold(Steps& steps, clang::QualType type, const std::string& value);
    std::string hold(Steps& steps, const std::string& type, const std::string& value);
    std::string zero(clang::QualType type);
    /// Undoes the promotion that ?: applies to small integers, which would pick other overloads.
    [[nodiscard]] std::string keepType(clang::QualType type, const std::string& value) const;
    /// Makes a pointer private again; see Quirk::GenericPointers.
    [[nodiscard]] std::string keepSpace(clang::QualType type, const std::string& value) const;

    /// Puts a line once between the runtime and the user's code.
    void define(const std::string& line);
    [[nodiscard]] const std::string& definitions() const { return definitions_; }
    /// A call of a built-in that works even where the user's variable hides its name.
    std::string callBuiltin(const std::string& name, const std::string& resultType, const std::string& argumentType,
                            const std::string& argument);

    unsigned addSite(Site site, const clang::Expr* at);
    /// A condition that reports the site, with up to three values, when it fails.
    std::string require(const std::string& condition, Site site, const clang::Expr* at,
                        std::vector<std::string> values = {});
    void noteUnchecked(const clang::Expr* at, const std::string& message);

private:
    bool isInEagerArm(const clang::Stmt* node);

    std::unordered_map<const clang::Stmt*, bool> inEagerArm_;
    std::unordered_map<const clang::FunctionDecl*, std::size_t> functionNumbers_;
    std::map<std::pair<const void*, int>, unsigned> numbers_;
    unsigned names_ = 0;
    std::set<std::string> defined_;
    std::string definitions_;
    std::vector<std::unique_ptr<Observer>> observers_;
};

}  // namespace clcheck
