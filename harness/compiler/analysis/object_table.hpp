#pragma once

#include "compiler/analysis/kernel_code.hpp"
#include "compiler/frontend/syntax_tree.hpp"
#include "core/protocol/checked_source.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

/// The bytes of a buffer that one work-item has to itself, as OpenCL C for the kernel's entry.
struct OwnRange {
    std::string start;
    std::string size;
    std::string isDistinct;  ///< Where this holds, no other work-item for which it holds overlaps.
};

/// What the instrumenter knows of a memory object beyond what the host needs.
struct Object : MemoryObject {
    const clang::VarDecl* variable = nullptr;  ///< Null for what a parameter points to, and for literals.
    unsigned neededAlignment = 1;              ///< The strictest of any access.
    Addressed addressed = Addressed::AtStart;
    bool mayBeUnwritten = false;
    bool hasUnknownAccess = false;  ///< Handed to a function that cannot be followed.
    bool hasPlainAccess = false;
    bool hasAtomicAccess = false;
    bool hasAsyncAccess = false;
    bool hasNarrowAtomics = false;  ///< Their scope may not hold all work-items that reach it.
    bool hasLedger = false;         ///< Its cells are ledgers; see runtime/ledger.h.
    bool tracksOwnWrites = false;   ///< An image whose cells end with a word for checks/race/own_pixels.cpp.
    /// Set where it overlaps another argument despite `restrict`. Its cells have a word for checks/race/restrict.cpp.
    std::optional<unsigned> restrictParty;
    std::vector<const clang::Expr*> accesses;
    std::optional<OwnRange> ownRange;  ///< Takes the place of race cells while screening.

    [[nodiscard]] bool isVariable() const { return variable != nullptr; }
};

/// Numbers everything in a kernel that memory checks apply to.
class ObjectTable {
public:
    ObjectTable(const SyntaxTree& tree, const KernelCode& code, const std::vector<ArgumentFacts>& arguments = {});

    /// Empty for private scalars that are initialised and never pointed to, which need no check.
    [[nodiscard]] std::optional<unsigned> ofVariable(const clang::VarDecl* variable) const;
    /// A string literal, a compound literal, or what a parameter of the kernel points to.
    [[nodiscard]] std::optional<unsigned> ofLiteral(const clang::Expr* literal) const;
    [[nodiscard]] unsigned ofPointee(const clang::ParmVarDecl* parameter) const;
    /// The one object that stands for all blocks to which stored pointers can lead, if the launch has any.
    [[nodiscard]] std::optional<unsigned> blocks() const { return blocks_; }

    [[nodiscard]] Object& operator[](unsigned id) { return objects_[id]; }
    [[nodiscard]] const Object& operator[](unsigned id) const { return objects_[id]; }
    [[nodiscard]] unsigned size() const { return static_cast<unsigned>(objects_.size()); }

private:
    Object& add(const void* key, std::string name, clang::QualType type, const Location& location);
    void addAddressed(const std::vector<ArgumentFacts>& arguments);
    void addVariable(const clang::VarDecl* variable);

    const SyntaxTree& tree_;
    const KernelCode& code_;
    std::vector<Object> objects_;
    std::unordered_map<const void*, unsigned> ids_;
    std::vector<unsigned> pointees_;
    std::optional<unsigned> blocks_;
};

}  // namespace clcheck
