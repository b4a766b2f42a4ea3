#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// One access to a place, with all that observers add. Taking `steps()` comes first; then, only if `allowed()` holds,
/// the steps that `beforeRead` and `beforeWrite` give.
class MemoryAccess {
public:
    MemoryAccess(Rewriter& rewriter, Place place, AccessKind kind);

    [[nodiscard]] const Place& place() const { return place_; }
    [[nodiscard]] const Steps& steps() const { return place_.steps; }
    /// Empty when the access is always allowed.
    [[nodiscard]] const std::string& allowed() const { return allowed_; }
    /// Whether the place's text can be used as it is, once the access is allowed. Empty when it always can.
    [[nodiscard]] const std::string& aligned() const { return aligned_; }
    /// Evaluates both conditions now, so that they can be tested twice.
    void decide();

    /// The value, or zero where the read is not allowed. `use` is the expression that has this value, if any.
    std::string read(const clang::Expr* use, bool isPartOfUpdate = false);
    /// Writes a value whose text has no effects.
    std::string write(const std::string& value, bool isPartOfUpdate = false);

    /// Steps that go before a read or a write, for built-ins that do the access themselves.
    Steps beforeRead(const clang::Expr* use, bool isPartOfUpdate = false);
    Steps beforeWrite(const std::string& value, bool isPartOfUpdate = false);

    /// The text of a store, or `instead` where the launch drops it.
    [[nodiscard]] std::string unlessDropped(const std::string& store, const std::string& instead = "(void)0") const;
    /// What stands for an expression that is made of this access's parts; see Outliner.
    std::string outlined(clang::QualType type, const std::string& text);

private:
    Rewriter& rewriter_;
    Place place_;
    AccessKind kind_;
    std::string allowed_;
    std::string aligned_;
};

std::string loadFrom(Rewriter& rewriter, Place place, const clang::Expr* use);
/// An assignment of a value whose text has no effects. It gives that value only if asked to.
std::string storeTo(Rewriter& rewriter, Place place, const std::string& value, bool givesValue);
/// Whether reading and writing the place's text needs nothing around it.
bool needsNoChecks(const Rewriter& rewriter, const Place& place);

}  // namespace clcheck
