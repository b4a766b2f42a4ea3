#pragma once

#include "compiler/analysis/object_table.hpp"

namespace clcheck {

/// Where a pointer can point, over all runs.
struct Targets {
    std::set<unsigned> objects;
    unsigned alignment = 128;  ///< Divides the offset from the start of the object.
    bool moved = false;        ///< The offset can differ from zero.

    /// Adds another's possibilities, and says whether any was new.
    bool merge(const Targets& other);
    /// After adding an unknown multiple of `bytes`.
    [[nodiscard]] Targets movedBy(std::uint64_t bytes) const;
};

/// A flow-insensitive points-to analysis. A pointer that is kept in memory or made from an integer has lost its
/// origin: it can point into any object whose address escaped in such a way.
class PointsTo {
public:
    PointsTo(const KernelCode& code, const ObjectTable& objects);

    [[nodiscard]] Targets ofPointer(const clang::Expr* pointer) const;
    /// No objects when the lvalue needs no check.
    [[nodiscard]] Targets ofPlace(const clang::Expr* place) const;
    [[nodiscard]] Targets ofVariable(const clang::VarDecl* variable) const;
    [[nodiscard]] Targets ofLost(AddressSpace space) const;

    /// The pointer variable that the lvalue is, if its origin travels beside it.
    [[nodiscard]] const clang::VarDecl* followedVariable(const clang::Expr* place) const;
    [[nodiscard]] bool isFollowed(const clang::VarDecl* variable) const;
    /// Whether the value of this pointer goes into memory or into an integer.
    [[nodiscard]] bool escapes(const clang::Expr* pointer) const;
    [[nodiscard]] const std::set<unsigned>& escaped() const { return escaped_; }
    /// Whether pointers can come from outside the launch, as with shared virtual memory.
    [[nodiscard]] bool hasForeignPointers() const { return hasForeignPointers_; }

private:
    void findForeignPointers();
    bool propagate(const clang::Stmt* node, const clang::FunctionDecl* function);
    [[nodiscard]] Targets ofConversion(const clang::CastExpr* conversion) const;
    [[nodiscard]] Targets ofContents(const clang::Expr* place) const;
    [[nodiscard]] Targets indexed(const Targets& base, const clang::Expr* index, clang::QualType element) const;

    const KernelCode& code_;
    const ObjectTable& objects_;
    std::unordered_map<const clang::Decl*, Targets> values_;  ///< Of variables, and of what functions return.
    std::set<unsigned> escaped_;
    bool hasForeignPointers_ = false;
};

}  // namespace clcheck
