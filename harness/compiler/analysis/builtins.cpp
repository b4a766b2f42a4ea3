#include "compiler/analysis/builtins.hpp"

#include <algorithm>

#include "compiler/analysis/ast_queries.hpp"

namespace clcheck {
namespace {

struct NamePattern {
    std::string_view name;  ///< A trailing star stands for any ending.
    BuiltinKind kind;
    Team team = Team::None;
};

// The first match counts.
constexpr auto builtinPatterns = std::to_array<NamePattern>({
    {"barrier", BuiltinKind::Barrier, Team::Group},
    {"work_group_barrier", BuiltinKind::Barrier, Team::Group},
    {"mem_fence", BuiltinKind::Fence},
    {"read_mem_fence", BuiltinKind::Fence},
    {"write_mem_fence", BuiltinKind::Fence},
    {"atomic_work_item_fence", BuiltinKind::Fence},
    {"wait_group_events", BuiltinKind::Wait, Team::Group},
    {"work_group_*", BuiltinKind::Collective, Team::Group},
    {"sub_group_barrier", BuiltinKind::Barrier, Team::SubGroup},
    {"sub_group_all", BuiltinKind::Collective, Team::SubGroup},
    {"sub_group_any", BuiltinKind::Collective, Team::SubGroup},
    {"sub_group_broadcast", BuiltinKind::Collective, Team::SubGroup},
    {"sub_group_reduce_*", BuiltinKind::Collective, Team::SubGroup},
    {"sub_group_scan_*", BuiltinKind::Collective, Team::SubGroup},
    {"sub_group_*", BuiltinKind::Collective},
    {"intel_sub_group_shuffle*", BuiltinKind::Collective},
    {"intel_sub_group_block_read*", BuiltinKind::BlockRead, Team::SubGroup},
    {"intel_sub_group_block_write*", BuiltinKind::BlockWrite, Team::SubGroup},
    {"intel_sub_group_*", BuiltinKind::Collective, Team::SubGroup},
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
    {"async_work_group_copy", BuiltinKind::AsyncCopy, Team::Group},
    {"async_work_group_strided_copy", BuiltinKind::AsyncCopy, Team::Group},
    {"read_image*", BuiltinKind::ImageRead},
    {"write_image*", BuiltinKind::ImageWrite},
    {"clock_read_*", BuiltinKind::Opaque},
    {"__builtin_readcyclecounter", BuiltinKind::Opaque},
    {"get_pipe_num_packets", BuiltinKind::Opaque},
    {"reserve_*", BuiltinKind::Opaque},
    {"printf", BuiltinKind::Printf},
    {"prefetch", BuiltinKind::Prefetch},
    {"get_fence", BuiltinKind::Prefetch},
    {"to_global", BuiltinKind::SpaceCast},
    {"to_local", BuiltinKind::SpaceCast},
    {"to_private", BuiltinKind::SpaceCast},
});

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

bool isDeclaredForeign(const clang::FunctionDecl* function) {
    const auto* annotation = function->getAttr<clang::AnnotateAttr>();
    return annotation != nullptr && annotation->getAnnotation().str() == foreignAnnotation;
}

/// A function that only the driver knows belongs to the family that its name suggests if it also has its shape.
BuiltinKind kindOfForeign(const clang::CallExpr* call, BuiltinKind suggested) {
    const auto leadsToMemory = [](const clang::Expr* argument) {
        return argument->getType()->isPointerType() || argument->getType()->isImageType();
    };
    const auto count = std::count_if(call->arg_begin(), call->arg_end(), leadsToMemory);
    if (count == 0) {
        return suggested == BuiltinKind::Collective ? suggested : BuiltinKind::Opaque;
    }
    const bool takesPointerFirst =
        suggested == BuiltinKind::Atomic || suggested == BuiltinKind::BlockRead || suggested == BuiltinKind::BlockWrite;
    return takesPointerFirst && call->getArg(0)->getType()->isPointerType() ? suggested : BuiltinKind::UnknownPointers;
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
        builtin.team = pattern->team;
    } else if (std::any_of(call->arg_begin(), call->arg_end(),
                           [](const clang::Expr* argument) { return argument->getType()->isPointerType(); })) {
        builtin.kind = BuiltinKind::UnknownPointers;
    }
    if (isDeclaredForeign(call->getDirectCallee())) {
        builtin.isForeign = true;
        const BuiltinKind suggested = std::exchange(builtin.kind, kindOfForeign(call, builtin.kind));
        builtin.team = builtin.kind == suggested ? builtin.team : Team::None;
    }
    const bool isBlock = builtin.kind == BuiltinKind::BlockRead || builtin.kind == BuiltinKind::BlockWrite;
    if (isBlock && (call->getNumArgs() == 0 || !call->getArg(0)->getType()->isPointerType())) {
        // A block of an image is left to the driver.
        builtin.kind = BuiltinKind::Collective;
        builtin.team = Team::None;
    } else if (isBlock || builtin.kind == BuiltinKind::VectorLoad || builtin.kind == BuiltinKind::VectorStore) {
        readVectorShape(builtin);
    }
    return builtin;
}

}  // namespace clcheck
