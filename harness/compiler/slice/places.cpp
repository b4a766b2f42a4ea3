#include "compiler/analysis/value_types.hpp"
#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

void retype(const SliceWriter& writer, Place& place, clang::QualType type) {
    place.type = type;
    place.size = sizeOf(writer.context, type);
    place.alignment = place.isPacked || type->isIncompleteType()
                          ? 1
                          : static_cast<unsigned>(writer.context.getTypeAlignInChars(type).getQuantity());
    place.leaves = writer.leavesOf(type);
}

Place baseOf(SliceWriter& writer, const clang::Expr* base, bool isArrow) {
    return isArrow ? placeBehind(writer, lowerValue(writer, base), base->getType()->getPointeeType(), base)
                   : lowerPlace(writer, base);
}

/// Of a place that is no memory.
void keepParts(Place& place, const std::vector<unsigned>& kept) {
    const Variable whole = *place.variable;
    place.variable = Variable{.mapCheck = whole.mapCheck};
    for (const unsigned part : kept) {
        place.variable->value.parts.push_back(whole.value.parts.at(part));
        if (!whole.areSet.empty()) {
            place.variable->areSet.push_back(whole.areSet[part]);
        }
    }
}

Place lowerMember(SliceWriter& writer, const clang::MemberExpr* member) {
    Place place = baseOf(writer, member->getBase(), member->isArrow());
    const std::uint64_t offset = fieldOffset(writer.context, member);
    if (place.variable && (place.leaves.empty() || member->getType()->isArrayType())) {
        throw Unsupported("it takes a part of a large value", member->getBeginLoc());
    }
    if (place.variable) {
        std::vector<unsigned> inside;
        for (unsigned part = 0; part < place.leaves.size(); ++part) {
            if (place.leaves[part].offset - offset < sizeOf(writer.context, member->getType())) {
                inside.push_back(part);
            }
        }
        keepParts(place, inside);
    } else {
        place.offset = writer.compute(Op::Add, Scalar::Long, place.offset, writer.integer(offset));
    }
    place.isPacked = place.isPacked || isPackedMember(cast<clang::FieldDecl>(member->getMemberDecl()));
    retype(writer, place, member->getType());
    return place;
}

Place lowerSwizzle(SliceWriter& writer, const clang::ExtVectorElementExpr* swizzle) {
    Place place = baseOf(writer, swizzle->getBase(), swizzle->isArrow());
    const std::vector<unsigned> lanes = lanesOf(swizzle);
    const std::vector<Leaf> all = std::exchange(place.leaves, {});
    for (const unsigned lane : lanes) {
        if (lane >= all.size()) {
            throw Unsupported("it names the fourth lane of a 3-vector", swizzle->getBeginLoc());
        }
        place.leaves.push_back(all[lane]);
    }
    if (place.variable) {
        keepParts(place, lanes);
    }
    place.type = swizzle->getType();
    place.isSwizzle = true;
    return place;
}

Place lowerSubscript(SliceWriter& writer, const clang::ArraySubscriptExpr* subscript) {
    const clang::Expr* array = subscriptedObject(subscript);
    Place place = array != nullptr ? lowerPlace(writer, array) : baseOf(writer, subscript->getBase(), true);
    if (place.variable || place.isSwizzle) {
        throw Unsupported("it subscripts a value", subscript->getBeginLoc());
    }
    const Operand index = lowerIndex(writer, subscript->getIdx());
    if (array != nullptr) {
        const auto* vector = array->getType()->getAs<clang::VectorType>();
        const auto* sized = writer.context.getAsConstantArrayType(array->getType());
        place.extents.emplace_back(index, vector != nullptr  ? vector->getNumElements()
                                          : sized != nullptr ? sized->getSize().getZExtValue()
                                                             : 0);
    }
    retype(writer, place, subscript->getType());
    place.offset = writer.compute(Op::Add, Scalar::Long, place.offset,
                                  writer.compute(Op::Multiply, Scalar::Long, index, writer.integer(place.size)));
    return place;
}

Place lowerRoot(SliceWriter& writer, const clang::Expr* expression) {
    Place place{.space = spaceOf(expression->getType())};
    retype(writer, place, expression->getType());
    const clang::VarDecl* variable = isa<clang::DeclRefExpr>(expression) ? namedVariable(expression) : nullptr;
    const auto object =
        variable != nullptr ? writer.plan.objects.ofVariable(variable) : writer.plan.objects.ofLiteral(expression);
    if (const auto known = writer.variables.find(variable); known != writer.variables.end()) {
        place.variable = known->second;
    } else if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(expression)) {
        if (literal->getType()->isArrayType()) {
            throw Unsupported("it has an array literal", literal->getBeginLoc());
        }
        place.variable = {lowerValue(writer, literal->getInitializer())};
    } else if (expression->getType()->isSamplerT()) {
        place.variable.emplace();
    } else if (expression->isPRValue()) {
        place.variable = {lowerValue(writer, expression)};
    } else if (object) {
        place.object = writer.integer(*object);
        place.offset = writer.integer(0);
    } else {
        throw Unsupported("it names an unknown object", expression->getBeginLoc());
    }
    return place;
}

/// The bytes that a read needs, or that a write sets.
std::vector<Piece> piecesOf(const SliceWriter& writer, const Place& place, bool isWrite) {
    std::vector<Piece> pieces;
    if (place.isSwizzle) {
        for (const Leaf& leaf : place.leaves) {
            pieces.push_back({leaf.offset, leaf.offset + sizeOf(leaf.type)});
        }
        return pieces;
    }
    std::size_t start = 0;
    if (!isWrite && place.size == sizeOf(writer.context, place.type)) {
        for (const auto& [gap, size] : paddingOf(writer.context, place.type)) {
            pieces.push_back({std::exchange(start, gap + size), gap});
        }
    }
    if (start != place.size) {
        pieces.push_back({start, place.size});
    }
    return pieces;
}

/// Nothing is known of what other work-items and the host can write.
bool mayHoldKnownValues(const Place& place) {
    return place.space != AddressSpace::Global && place.space != AddressSpace::Local;
}

Operand offsetOf(SliceWriter& writer, const Place& place, const Leaf& leaf) {
    return writer.compute(Op::Add, Scalar::Long, place.offset, writer.integer(leaf.offset));
}

}  // namespace

Place placeBehind(SliceWriter& writer, const Value& pointer, clang::QualType pointee, const clang::Expr* at) {
    Place place{.at = at, .space = spaceOf(pointee), .object = pointer.parts.at(0), .offset = pointer.parts.at(1)};
    retype(writer, place, pointee);
    return place;
}

Place lowerPlace(SliceWriter& writer, const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
    Place place;
    if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
        place = lowerMember(writer, member);
    } else if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(expression)) {
        place = lowerSwizzle(writer, swizzle);
    } else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
        place = lowerSubscript(writer, subscript);
    } else if (unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
        place = baseOf(writer, unary->getSubExpr(), true);
    } else {
        place = lowerRoot(writer, expression);
    }
    place.at = expression;
    writer.arriveAt(expression);
    return place;
}

void touch(SliceWriter& writer, const Place& place, Access access) {
    if (holdsPointer(place.type) || place.object == noOperand) {
        writer.emit({Op::GiveUp});
        return;
    }
    if (const std::uint32_t check = writer.claim(place.at, Rule::ArrayExtent); check != noCheck) {
        for (const auto& [index, extent] : place.extents) {
            writer.limit(check, Scalar::Long, index, {0, Wide{extent} - 1});
        }
    }
    if (const std::uint32_t check = writer.claim(place.at, Rule::Misaligned); check != noCheck) {
        writer.limit(check, Scalar::Long,
                     writer.compute(Op::Remainder, Scalar::Long, place.offset, writer.integer(place.alignment)),
                     {0, 0});
    }
    access.size = place.size;
    access.pieces = piecesOf(writer, place, access.isWrite);
    access.boundsCheck = writer.claim(place.at, Rule::ObjectBounds);
    access.location = writer.plan.tree.locate(place.at);
    writer.emit({.op = Op::Touch,
                 .a = place.object,
                 .b = place.offset,
                 .number = static_cast<std::uint32_t>(writer.slice.accesses.size())});
    writer.slice.accesses.push_back(std::move(access));
}

Value load(SliceWriter& writer, const Place& place) {
    Value value;
    if (place.variable) {
        for (const Operand isSet : place.variable->areSet) {
            writer.limit(place.variable->mapCheck, Scalar::Int, isSet, {1, 1});
        }
        const std::vector<Scalar> types = writer.partTypesOf(place.type);
        const bool mayChange = !writer.code.isFixed(rootVariable(place.at));
        for (const Operand part : place.variable->value.parts) {
            value.parts.push_back(mayChange && part >= 0 ? writer.compute(Op::Copy, types.at(value.parts.size()), part)
                                                         : part);
        }
        return value;
    }
    touch(writer, place, {.givesValue = true});
    if (!mayHoldKnownValues(place) || place.leaves.empty()) {
        return writer.unknown(place.type);
    }
    for (const Leaf& leaf : place.leaves) {
        value.parts.push_back(writer.compute(Op::Load, leaf.type, place.object, offsetOf(writer, place, leaf)));
    }
    return value;
}

void store(SliceWriter& writer, const Place& place, const Value& value) {
    if (place.variable) {
        for (std::size_t part = 0; part < place.variable->value.parts.size(); ++part) {
            if (place.variable->value.parts[part] < 0 || rootVariable(place.at) == nullptr) {
                throw Unsupported("it changes a literal", place.at->getBeginLoc());
            }
            writer.assign(place.variable->value.parts[part], laneOf(value, part));
        }
        for (const Operand isSet : place.variable->areSet) {
            writer.assign(isSet, writer.integer(1));
        }
        return;
    }
    touch(writer, place, {.isWrite = true});
    for (std::size_t part = 0; mayHoldKnownValues(place) && part < std::min(place.leaves.size(), value.parts.size());
         ++part) {
        const Leaf& leaf = place.leaves[part];
        writer.emit({Op::Keep, leaf.type, noOperand, place.object, offsetOf(writer, place, leaf), value.parts[part]});
    }
}

}  // namespace clcheck::slice
