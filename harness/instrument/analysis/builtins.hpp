#pragma once

#include "instrument/clang.hpp"

namespace clcheck {

/// The built-in functions that touch memory or involve other work-items.
enum class BuiltinKind {
    None,  ///< Not a call of a built-in.
    Pure,
    Barrier,
    Fence,
    Wait,
    Collective,  ///< work_group_reduce_add and the like, and all that is done by a sub-group.
    VectorLoad,
    VectorStore,
    Atomic,
    SecondResult,  ///< Writes through its last argument, as sincos does.
    AsyncCopy,
    ImageRead,
    ImageWrite,
    Printf,
    Prefetch,
    UnknownPointers,
};

struct Builtin {
    BuiltinKind kind = BuiltinKind::None;
    std::string name;
    unsigned lanes = 1;   ///< How many elements vloadn or vstoren move.
    unsigned stride = 1;  ///< How many elements their offset counts in.
    bool wantsVectorAlignment = false;

    [[nodiscard]] bool needsWholeGroup() const {
        return kind == BuiltinKind::Barrier || kind == BuiltinKind::Wait || kind == BuiltinKind::AsyncCopy;
    }
};

Builtin builtinOf(const clang::Stmt* node);

}  // namespace clcheck
