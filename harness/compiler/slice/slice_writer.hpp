#pragma once

#include <unordered_map>

#include "compiler/rewrite/program_text.hpp"
#include "core/protocol/kernel_slice.hpp"

namespace clcheck::slice {

/// One operand for each lane or member. A pointer has its object and its offset, an image its object, and a large
/// struct none.
struct Value {
    std::vector<Operand> parts;
    bool isLoose = false;  ///< Unsigned, and only congruent to the true value, so that `i + dx` stays a sum.
};

/// A scalar within a type.
struct Leaf {
    std::uint64_t offset = 0;
    Scalar type = Scalar::Int;
};

struct Variable {
    Value value;
    /// For one that starts without a value: registers that are 1 where a part has got one.
    std::vector<Operand> areSet;
    std::uint32_t mapCheck = noCheck;
};

/// Where `break`, `continue` and `return` lead.
struct Exits {
    std::uint32_t loop = 0;
    std::uint32_t round = 0;
    std::uint32_t function = 0;
    Value result;
};

/// The state of the pass that writes a kernel's slice.
class SliceWriter {
public:
    SliceWriter(const KernelPlan& kernelPlan, const RewrittenProgram& program, KernelSlice& target);

    const KernelPlan& plan;
    const clang::ASTContext& context;
    const KernelCode& code;
    const RewrittenProgram& rewritten;
    KernelSlice& slice;

    std::unordered_map<const clang::VarDecl*, Variable> variables;
    Exits exits;
    /// The checks are left out while a condition is written a second time.
    bool isRepeating = false;

    Operand integer(Wide value);
    Operand real(double value);
    [[nodiscard]] std::optional<Wide> integerIn(Operand operand) const;
    Operand newRegister(Scalar type, bool isTally = false);

    void emit(Instruction instruction);
    /// Into a new register.
    Operand compute(Instruction instruction);
    Operand compute(Op op, Scalar type, Operand a = noOperand, Operand b = noOperand);
    void assign(Operand target, Operand source);
    void require(std::uint32_t check, Scalar type, Operand a, Relation relation, Operand b);
    Operand limit(std::uint32_t check, Scalar type, Operand value, const Interval& range);
    /// `write` gets the label.
    void block(const std::function<void(std::uint32_t)>& write);
    void loop(LoopTraits traits, const std::function<void()>& write);

    /// The site of that rule at the node, if the checked kernel has one. The caller writes what settles it.
    std::uint32_t claim(const clang::Expr* at, Rule rule);
    /// A site that nobody claims stays open wherever its node is reached. So a new rule is never proved by mistake.
    void arriveAt(const clang::Expr* node);
    /// Drops what the checks do not need, and hands the code to the slice.
    void finish();

    /// Bool counts as `uchar`. Throws Unsupported for a type that is no number or vector.
    [[nodiscard]] ElementType typeOf(clang::QualType type) const;
    /// Empty for a type with many, or with a union or a pointer.
    [[nodiscard]] std::vector<Leaf> leavesOf(clang::QualType type) const;
    /// The types of a Value's parts.
    [[nodiscard]] std::vector<Scalar> partTypesOf(clang::QualType type) const;
    Value unknown(clang::QualType type);

private:
    void nest(Instruction outer, const std::function<void()>& write);

    std::vector<std::vector<Instruction>> open_{1};
    std::vector<ChangedRegister> registers_;
    std::map<Wide, Operand> integers_;
    std::multimap<const clang::Expr*, std::pair<Rule, std::uint32_t>> sites_;
    std::set<std::uint32_t> claimed_;
    std::set<std::uint32_t> reached_;
    std::uint32_t labels_ = 0;
    std::size_t instructions_ = 0;
};

}  // namespace clcheck::slice
