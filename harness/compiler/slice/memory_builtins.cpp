#include "compiler/analysis/synchronization.hpp"
#include "compiler/checks/image_observer.hpp"
#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

std::vector<Value> lowerArguments(SliceWriter& writer, const clang::CallExpr* call) {
    std::vector<Value> arguments;
    for (const clang::Expr* argument : call->arguments()) {
        arguments.push_back(lowerValue(writer, argument));
    }
    return arguments;
}

Place pointeeOf(SliceWriter& writer, const clang::CallExpr* call, const std::vector<Value>& arguments, unsigned index) {
    return placeBehind(writer, arguments[index], call->getArg(index)->getType()->getPointeeType(), call);
}

Value lowerVectorAccess(SliceWriter& writer, const clang::CallExpr* call, const Builtin& builtin) {
    const std::vector<Value> arguments = lowerArguments(writer, call);
    const unsigned last = call->getNumArgs() - 1;
    Place place = pointeeOf(writer, call, arguments, last);
    const std::uint64_t element = place.size;
    const Operand bytes = writer.compute(Op::Multiply, Scalar::Long, arguments[last - 1].parts[0],
                                         writer.integer(element * builtin.stride));
    place.offset = writer.compute(Op::Add, Scalar::Long, place.offset, bytes);
    place.size = element * builtin.lanes;
    place.alignment = static_cast<unsigned>(builtin.wantsVectorAlignment ? element * builtin.stride : element);
    const bool isLoad = builtin.kind == BuiltinKind::VectorLoad;
    place.type = isLoad ? call->getType() : call->getArg(0)->getType();
    place.leaves = builtin.name.find("half") == std::string::npos ? writer.leavesOf(place.type) : std::vector<Leaf>{};
    if (isLoad) {
        return load(writer, place);
    }
    store(writer, place, arguments[0]);
    return {};
}

Value lowerAtomic(SliceWriter& writer, const clang::CallExpr* call) {
    if (!synchronizationOf(writer.code, call).isOfOpenCl1) {
        throw Unsupported("it has atomics with an order and a scope", call->getBeginLoc());
    }
    const Place place = pointeeOf(writer, call, lowerArguments(writer, call), 0);
    if (atomicReads(writer.code, call)) {
        touch(writer, place, {.isAtomic = true, .givesValue = writer.code.isValueUsed(call)});
    }
    touch(writer, place, {.isWrite = true, .isAtomic = true});
    return writer.unknown(call->getType());
}

Operand extentOf(SliceWriter& writer, Operand image, unsigned axis) {
    return writer.compute(Op::Extent, Scalar::Long, image, writer.integer(axis));
}

/// A sampler can move a read to any pixel.
Value lowerImageAccess(SliceWriter& writer, const clang::CallExpr* call, bool isWrite) {
    const std::vector<Value> arguments = lowerArguments(writer, call);
    const Operand image = arguments[0].parts[0];
    const unsigned position = call->getArg(1)->getType()->isSamplerT() ? 2 : 1;
    const bool isWhole = !call->getArg(position)->getType()->hasFloatingRepresentation();
    const auto [sides, isArray] = shapeOf(writer.context, call->getArg(0));
    const std::uint32_t check = isWhole ? writer.claim(call, Rule::ImageBounds) : noCheck;
    Operand pixel = writer.integer(0);
    for (unsigned axis = sides + (isArray ? 1 : 0); axis-- > 0;) {
        const Operand extent = extentOf(writer, image, axis);
        const Operand last = writer.compute(Op::Subtract, Scalar::Long, extent, writer.integer(1));
        const Operand given = isWhole ? laneOf(arguments[position], axis) : writer.compute(Op::Unknown, Scalar::Int);
        Operand inside = writer.compute({Op::Limit, Scalar::Int, noOperand, given, writer.integer(0), last, check});
        inside = writer.compute(Op::Minimum, Scalar::Long,
                                writer.compute(Op::Maximum, Scalar::Long, inside, writer.integer(0)), last);
        pixel =
            writer.compute(Op::Add, Scalar::Long, writer.compute(Op::Multiply, Scalar::Long, pixel, extent), inside);
    }
    touch(writer, {.at = call, .type = writer.context.CharTy, .object = image, .offset = pixel, .size = 1},
          {.isWrite = isWrite, .givesValue = !isWrite});
    return writer.unknown(call->getType());
}

Value lowerImageQuery(SliceWriter& writer, const clang::CallExpr* call, const std::string& name) {
    const Operand image = lowerArguments(writer, call)[0].parts[0];
    const unsigned sides = shapeOf(writer.context, call->getArg(0)).sides;
    Value value = writer.unknown(call->getType());
    const std::array<std::string_view, 3> names{"get_image_width", "get_image_height", "get_image_depth"};
    for (unsigned axis = 0; axis < sides; ++axis) {
        if (name == names[axis] || name == "get_image_dim") {
            value.parts.at(name == names[axis] ? 0 : axis) = extentOf(writer, image, axis);
        }
    }
    return value;
}

void lowerBarrier(SliceWriter& writer, const clang::CallExpr* call) {
    const Operand flags = lowerArguments(writer, call)[0].parts[0];
    const bool mayDiverge = writer.claim(call, Rule::BarrierDivergence) != noCheck ||
                            !writer.plan.request.checks.has(Kind::BarrierDivergence);
    writer.emit({.op = Op::Barrier,
                 .a = writer.compute(Op::And, Scalar::UInt, flags, writer.integer(1U << CLC_LOCAL_MEMORY)),
                 .number = mayDiverge ? 1U : 0U});
}

}  // namespace

Value lowerBuiltinCall(SliceWriter& writer, const clang::CallExpr* call) {
    const Builtin builtin = builtinOf(call);
    if (builtin.team == Team::SubGroup || (builtin.isForeign && builtin.kind != BuiltinKind::Opaque)) {
        throw Unsupported("it calls " + builtin.name, call->getBeginLoc());
    }
    switch (builtin.kind) {
        case BuiltinKind::Pure:
            return builtin.name.starts_with("get_image_") ? lowerImageQuery(writer, call, builtin.name)
                                                          : lowerPureCall(writer, call, builtin.name);
        case BuiltinKind::Barrier:
            lowerBarrier(writer, call);
            return {};
        case BuiltinKind::VectorLoad:
        case BuiltinKind::VectorStore:
            return lowerVectorAccess(writer, call, builtin);
        case BuiltinKind::Atomic:
            return lowerAtomic(writer, call);
        case BuiltinKind::ImageRead:
        case BuiltinKind::ImageWrite:
            return lowerImageAccess(writer, call, builtin.kind == BuiltinKind::ImageWrite);
        case BuiltinKind::SecondResult:
            store(writer, pointeeOf(writer, call, lowerArguments(writer, call), call->getNumArgs() - 1), {});
            return writer.unknown(call->getType());
        case BuiltinKind::Opaque:
        case BuiltinKind::Fence:
        case BuiltinKind::Printf:
        case BuiltinKind::Prefetch:
            lowerArguments(writer, call);
            return writer.unknown(call->getType());
        default:
            throw Unsupported("it calls " + builtin.name, call->getBeginLoc());
    }
}

}  // namespace clcheck::slice
