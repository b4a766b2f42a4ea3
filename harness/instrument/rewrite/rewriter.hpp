#pragma once

#include "instrument/analysis/phases.hpp"
#include "instrument/rewrite/code.hpp"
#include "instrument/rewrite/source_text.hpp"

namespace clcheck {

/// The analyses of one kernel, and the decisions that hold for all of its checked source.
struct KernelPlan {
    KernelPlan(const SyntaxTree& syntax, const clang::FunctionDecl* kernel, const InstrumentRequest& wanted);

    const SyntaxTree& tree;
    const InstrumentRequest& request;
    SourceText text;
    KernelCode code;
    ObjectTable objects;
    PointsTo pointsTo;
    ValueRanges ranges;
    Phases phases;

    /// Pairs of a local object and a phase that writes it.
    std::set<std::pair<unsigned, unsigned>> localWrites;
    bool isPredicated = false;
    std::vector<Finding> unchecked;
};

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
};

/// The state of one pass over a kernel. The first pass finds out how objects are accessed; its text is thrown away.
class Rewriter {
public:
    explicit Rewriter(KernelPlan& kernelPlan);

    KernelPlan& plan;
    const clang::ASTContext& context;
    const KernelCode& code;
    const SourceText& text;
    ObjectTable& objects;
    const PointsTo& pointsTo;
    const ValueRanges& ranges;

    CheckedSource result;
    FunctionScope scope;
    /// File-scope text that the current function needs before it.
    std::string helpers;
    /// Calls that were evaluated ahead of their statement, and what stands for them.
    std::unordered_map<const clang::Expr*, Pointer> evaluated;
    /// For a signed operand made unsigned: the flag to set when it is negative.
    std::unordered_map<const clang::Expr*, std::string> negativeFlags;

    [[nodiscard]] bool checks(const Selector& selector) const { return plan.request.checks.has(selector); }
    [[nodiscard]] bool isScreening() const { return plan.request.specialization.pass == Pass::Screen; }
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
    /// Adds a step that evaluates `value` once, and gives the name of its copy.
    std::string hold(Steps& steps, clang::QualType type, const std::string& value);
    std::string hold(Steps& steps, const std::string& type, const std::string& value);
    std::string zero(clang::QualType type);
    /// Undoes the promotion that ?: applies to small integers, which would pick other overloads.
    [[nodiscard]] std::string keepType(clang::QualType type, const std::string& value) const;
    /// Makes a pointer private again that NVIDIA's compiler has taken for generic.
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
    std::map<std::pair<const void*, int>, unsigned> numbers_;
    unsigned names_ = 0;
    std::set<std::string> defined_;
    std::string definitions_;
};

}  // namespace clcheck
