#include "compiler/rewrite/collectives.hpp"

#include <llvm/ADT/StringExtras.h>

#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/memory_access.hpp"

namespace clcheck {
namespace {

/// Each work-item does its own part of a block: one element in each block of the largest sub-group's size.
Place blockElement(Rewriter& rewriter, const Collective& collective, Pointer pointer, unsigned lane, Steps& steps) {
    const clang::QualType element = collective.call->getArg(0)->getType()->getPointeeType();
    const std::uint64_t size = sizeOf(rewriter.context, element);
    rewriter.define(
        "CLC_INLINE uint clc_block_index(uint lane) { return get_sub_group_local_id() + lane * "
        "get_max_sub_group_size(); }");
    const std::string index = rewriter.hold(steps, "uint", fmt::format("clc_block_index({})", lane));
    pointer.value = fmt::format("({} + {})", pointer.value, index);
    pointer.origin.targets = pointer.origin.targets.movedBy(size);
    pointer.origin.offset.add({index, rewriter.context.UnsignedIntTy, intervalOf(Scalar::UInt)},
                              static_cast<std::int64_t>(size));
    Place place = placeBehind(rewriter, std::move(pointer), element, collective.call);
    place.builtin = collective.builtin.name;
    place.blockLane = collective.builtin.lanes == 1 ? "" : fmt::format(".s{:x}", lane);
    return place;
}

void accessBlock(Rewriter& rewriter, Collective& collective, const Pointer& pointer) {
    const bool reads = collective.builtin.kind == BuiltinKind::BlockRead;
    collective.result = reads ? rewriter.temporary(collective.call->getType()) : "((void)0)";
    for (unsigned lane = 0; lane < collective.builtin.lanes; ++lane) {
        Place place = blockElement(rewriter, collective, pointer, lane, collective.own);
        const std::string part = (reads ? collective.result : collective.arguments[1].text) + place.blockLane;
        collective.own.add(reads ? part + " = " + loadFrom(rewriter, std::move(place), collective.call)
                                 : storeTo(rewriter, std::move(place), part, false));
    }
}

}  // namespace

Collective prepareCollective(Rewriter& rewriter, const clang::CallExpr* call, bool mayBeOff) {
    Collective collective{.call = call, .builtin = builtinOf(call), .isOn = mayBeOff ? "!clc_off" : "true"};
    const bool isBlock = collective.builtin.kind != BuiltinKind::Collective;
    Pointer block;
    for (const clang::Expr* argument : call->arguments()) {
        const clang::QualType type = argument->getType();
        if (isBlock && type->isPointerType()) {
            block = rewritePointer(rewriter, argument);
            collective.own.add(std::exchange(block.steps, {}));
            collective.arguments.push_back({block.value, type, {}});
            collective.blockOrigin = block.origin;
            continue;
        }
        // The size of a cluster must stay a constant.
        Operand& operand = collective.arguments.emplace_back(rewriteOperand(rewriter, argument));
        if (!type->isOpenCLSpecificType() && (isBlock || !isConstant(rewriter, argument))) {
            operand.text = rewriter.hold(collective.own, type, operand.text);
        }
    }
    if (mayBeOff && collective.builtin.team == Team::None) {
        // A work-item that is switched off has not evaluated a shuffle's source, and the driver indexes memory with it.
        Operand& source = collective.arguments.back();
        source.text = fmt::format("({})(clc_off ? 0 : {})", rewriter.typeName(source.type), source.text);
    }
    rewriter.notify(&Observer::onCollective, collective);
    if (isBlock) {
        accessBlock(rewriter, collective, block);
        return collective;
    }
    std::vector<std::string> texts;
    std::ranges::transform(collective.arguments, std::back_inserter(texts), &Operand::text);
    const std::string text = fmt::format("{}({})", collective.builtin.name, llvm::join(texts, ", "));
    const bool isVoid = call->getType()->isVoidType();
    collective.result = isVoid ? "((void)0)" : rewriter.hold(collective.together, call->getType(), text);
    collective.together.add(isVoid ? text : "");
    collective.together.add("clc_spacer()");
    return collective;
}

std::string rewriteCollective(Rewriter& rewriter, const clang::CallExpr* call) {
    Collective collective = prepareCollective(rewriter, call, false);
    collective.own.add(collective.together);
    return collective.own.then(collective.result);
}

}  // namespace clcheck
