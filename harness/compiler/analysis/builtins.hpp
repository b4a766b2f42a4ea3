#pragma once

#include "compiler/clang.hpp"

namespace clcheck {

/// The built-in functions that touch memory or involve other work-items.
enum class BuiltinKind {
    None,  ///< Not a call of a built-in.
    Pure,
    Opaque,   ///< Takes no pointer, but may give another value at each call, as a clock does.
    Barrier,  ///< Of a group or of a sub-group.
    Fence,
    Wait,
    Collective,  ///< work_group_reduce_add and the like, and the functions of sub-groups.
    BlockRead,   ///< A sub-group's read of memory, as Intel has it.
    BlockWrite,
    VectorLoad,
    VectorStore,
    Atomic,
    SecondResult,  ///< Writes through its last argument, as sincos does.
    AsyncCopy,
    ImageRead,
    ImageWrite,
    Printf,
    Prefetch,
    SpaceCast,  ///< to_global and the like.
    UnknownPointers,
};

/// The work-items that must all reach a call.
enum class Team { None, SubGroup, Group };

/// Marks the declarations of the built-ins that only the driver knows.
inline constexpr std::string_view foreignAnnotation = "clcheck-foreign";

struct Builtin {
    BuiltinKind kind = BuiltinKind::None;
    std::string name;
    unsigned lanes = 1;   ///< How many elements vloadn, vstoren or a block access move for a work-item.
    unsigned stride = 1;  ///< How many elements their offset counts in.
    bool wantsVectorAlignment = false;
    Team team = Team::None;
    bool isForeign = false;

    [[nodiscard]] bool isCollective() const {
        return kind == BuiltinKind::Collective || kind == BuiltinKind::BlockRead || kind == BuiltinKind::BlockWrite;
    }
};

Builtin builtinOf(const clang::Stmt* node);

}  // namespace clcheck
