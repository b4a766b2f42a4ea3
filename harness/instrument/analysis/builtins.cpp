#include "instrument/analysis/builtins.hpp"

#include <algorithm>

#include "instrument/analysis/ast_queries.hpp"

namespace clcheck {
namespace {

struct NamePattern {
    std::string_view name;  ///< A trailing star stands for any ending.
    BuiltinKind kind;
};

// The first match counts.
constexpr std::array<NamePattern, 29> builtinPatterns{{
    {"barrier", BuiltinKind::Barrier},
    {"work_group_barrier", BuiltinKind::Barrier},
    {"mem_fence", BuiltinKind::Fence},
    {"read_mem_fence", BuiltinKind::Fence},
    {"write_mem_fence", BuiltinKind::Fence},
    {"atomic_work_item_fence", BuiltinKind::Fence},
    {"wait_group_events", BuiltinKind::Wait},
    {"work_group_*", BuiltinKind::Collective},
    {"sub_group_*", BuiltinKind::Collective},
    {"intel_sub_group_shuffle*", BuiltinKind::Collective},
    {"vload*", BuiltinKind::VectorLoad},
    {"vstore*", BuiltinKind::VectorStore},
    {"atomic_*", BuiltinKind::Atomic},
    {"atom_*", BuiltinKind::Atomic},
    {"fract", BuiltinKind::SecondResult},
    {"frexp", BuiltinKind::SecondResult},
    {"lgamma_r", BuiltinKind::SecondResult},
    {"modf", BuiltinKind::SecondResult},
    {"remquo", BuiltinKind::SecondResult},
    {"sincos", BuiltinKind::SecondResult},
    {"async_work_group_copy", BuiltinKind::AsyncCopy},
    {"async_work_group_strided_copy", BuiltinKind::AsyncCopy},
    {"read_image*", BuiltinKind::ImageRead},
    {"write_image*", BuiltinKind::ImageWrite},
    {"printf", BuiltinKind::Printf},
    {"prefetch", BuiltinKind::Prefetch},
    {"get_fence", BuiltinKind::Prefetch},
    {"to_global", BuiltinKind::UnknownPointers},
    {"to_local", BuiltinKind::UnknownPointers},
}};

bool matches(const NamePattern& pattern, std::string_view name) {
    return pattern.name.ends_with('*') ? name.starts_with(pattern.name.substr(0, pattern.name.size() - 1))
                                       : name == pattern.name;
}

void readVectorShape(Builtin& builtin) {
    const std::size_t digits = builtin.name.find_first_of("123456789");
    builtin.lanes = digits == std::string::npos ? 1 : static_cast<unsigned>(std::stoul(builtin.name.substr(digits)));
    builtin.wantsVectorAlignment = builtin.name.find("a_half") != std::string::npos;
    builtin.stride = builtin.wantsVectorAlignment && builtin.lanes == 3 ? 4 : builtin.lanes;
}

}  // namespace

Builtin builtinOf(const clang::Stmt* node) {
    const auto* call = dyn_cast<clang::CallExpr>(node);
    if (call == nullptr || call->getDirectCallee() == nullptr || calledDefinition(call) != nullptr) {
        return {};
    }
    Builtin builtin{.kind = BuiltinKind::Pure, .name = call->getDirectCallee()->getNameAsString()};
    const auto* pattern =
        std::ranges::find_if(builtinPatterns, [&](const auto& p) { return matches(p, builtin.name); });
    if (pattern != builtinPatterns.end()) {
        builtin.kind = pattern->kind;
    } else if (std::any_of(call->arg_begin(), call->arg_end(),
                           [](const clang::Expr* argument) { return argument->getType()->isPointerType(); })) {
        builtin.kind = BuiltinKind::UnknownPointers;
    }
    if (builtin.kind == BuiltinKind::VectorLoad || builtin.kind == BuiltinKind::VectorStore) {
        readVectorShape(builtin);
    }
    return builtin;
}

}  // namespace clcheck
