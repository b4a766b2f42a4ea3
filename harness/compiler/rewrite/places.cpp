#include "compiler/rewrite/expressions.hpp"

namespace clcheck {
namespace {

void setType(const Rewriter& rewriter, Place& place, clang::QualType type) {
    place.type = type;
    place.size = sizeOf(rewriter.context, type);
    const bool hasNoAlignment = place.isPacked || type->isIncompleteType();
    place.alignment =
        hasNoAlignment ? 1 : static_cast<unsigned>(rewriter.context.getTypeAlignInChars(type).getQuantity());
    place.address = "&" + place.text;
}

Place dereferenced(Rewriter& rewriter, const clang::Expr* pointer) {
    return placeBehind(rewriter, rewritePointer(rewriter, pointer), pointer->getType()->getPointeeType(), pointer);
}

Place memberPlace(Rewriter& rewriter, const clang::MemberExpr* member) {
    Place place =
        member->isArrow() ? dereferenced(rewriter, member->getBase()) : rewritePlace(rewriter, member->getBase());
    const auto* field = cast<clang::FieldDecl>(member->getMemberDecl());
    place.isPacked = place.isPacked || isPackedMember(field);
    if (!field->isAnonymousStructOrUnion()) {
        place.text += "." + rewriter.text.nameOf(field);
    }
    place.origin.offset.constant += static_cast<std::int64_t>(fieldOffset(rewriter.context, member));
    setType(rewriter, place, member->getType());
    return place;
}

Place swizzlePlace(Rewriter& rewriter, const clang::ExtVectorElementExpr* swizzle) {
    Place place =
        swizzle->isArrow() ? dereferenced(rewriter, swizzle->getBase()) : rewritePlace(rewriter, swizzle->getBase());
    const ElementType vector = rewriter.elementType(place.type).value_or(ElementType{});
    std::vector<unsigned> lanes;
    for (const unsigned lane : lanesOf(swizzle)) {
        // The .hi of a 3-vector names a lane that does not exist.
        if (lane < (place.lanes.empty() ? vector.lanes : place.lanes.size())) {
            lanes.push_back(place.lanes.empty() ? lane : place.lanes[lane]);
        }
    }
    place.lanes = lanes;
    place.laneSize = static_cast<unsigned>(sizeOf(vector.scalar));
    place.text += "." + swizzle->getAccessor().getName().str();
    place.type = swizzle->getType();
    return place;
}

/// A buffer's struct may end in an array that is declared with one element and has as many as there is room for.
bool isTrailingInBuffer(const clang::Expr* array, const Place& place) {
    const auto* member = dyn_cast<clang::MemberExpr>(array->IgnoreParens());
    if (member == nullptr || !place.needsBounds || place.space == AddressSpace::Private) {
        return false;
    }
    const auto* field = cast<clang::FieldDecl>(member->getMemberDecl());
    const clang::RecordDecl* record = field->getParent();
    const auto fields = std::distance(record->field_begin(), record->field_end());
    return record->isUnion() || field->getFieldIndex() + 1 == static_cast<unsigned>(fields);
}

Place subscriptPlace(Rewriter& rewriter, const clang::ArraySubscriptExpr* subscript) {
    const clang::Expr* array = subscriptedObject(subscript);
    Place place;
    if (array != nullptr) {
        place = rewritePlace(rewriter, array);
    } else {
        const Pointer pointer = rewritePointer(rewriter, subscript->getBase());
        place = placeBehind(rewriter, pointer, subscript->getType(), subscript);
        place.text = pointer.value;
        place.isCheckedAhead = rewriter.scope.checkedAhead.contains(subscript);
    }
    const Operand index = holdOperand(rewriter, place.steps, subscript->getIdx());
    if (array != nullptr) {
        const auto* sized = rewriter.context.getAsConstantArrayType(array->getType());
        const auto* vector = array->getType()->getAs<clang::VectorType>();
        const std::uint64_t extent = sized != nullptr    ? sized->getSize().getZExtValue()
                                     : vector != nullptr ? vector->getNumElements()
                                                         : 0;
        if (extent == 0 || (extent == 1 && isTrailingInBuffer(array, place))) {
            place.needsBounds = true;
            place.isCheckedAhead = false;
        } else {
            place.extents.push_back({index, extent, array});
        }
    }
    place.text += "[" + index.text + "]";
    place.origin.offset.add(index, static_cast<std::int64_t>(sizeOf(rewriter.context, subscript->getType())));
    const std::string vectorAddress = place.address;
    setType(rewriter, place, subscript->getType());
    if (array != nullptr && array->getType()->isVectorType()) {
        // A lane has no address of its own.
        const std::string space = place.space == AddressSpace::Generic ? "" : fmt::format("__{} ", nameOf(place.space));
        place.address =
            fmt::format("(({}{}*){} + {})", space, rewriter.typeName(place.type), vectorAddress, index.text);
    }
    return place;
}

Place rootPlace(Rewriter& rewriter, const clang::Expr* expression) {
    Place place{.space = spaceOf(expression->getType())};
    const clang::VarDecl* variable = isa<clang::DeclRefExpr>(expression) ? namedVariable(expression) : nullptr;
    const auto object =
        variable != nullptr ? rewriter.objects.ofVariable(variable) : rewriter.objects.ofLiteral(expression);
    place.origin.object = std::to_string(object.value_or(nullObject));
    const auto pointerType = rewriter.context.getPointerType(expression->getType());
    if (expression->isPRValue()) {
        place.text = rewriter.hold(place.steps, expression->getType(), rewriteValue(rewriter, expression));
    } else if (object && isa<clang::CompoundLiteralExpr>(expression)) {
        // Clang puts a literal in no address space, so no cast leads straight to a private pointer.
        const std::string address =
            fmt::format("({})(size_t)&{}", rewriter.typeName(pointerType), rewriteChildren(rewriter, expression));
        place.text = "(*" + rewriter.hold(place.steps, pointerType, address) + ")";
    } else if (object && variable != nullptr && place.space == AddressSpace::Local &&
               variable->getDeclContext() != rewriter.code.kernel()) {
        place.text = fmt::format("(*({})clc->local{})", rewriter.typeName(pointerType), *object);
    } else if (object && rewriter.objects[*object].addressed == Addressed::Variable) {
        place.text = fmt::format("(*({})clc->variable{})", rewriter.typeName(pointerType), *object);
    } else {
        place.text = isa<clang::CompoundLiteralExpr>(expression) ? "(" + rewriteChildren(rewriter, expression) + ")"
                                                                 : rewriter.text.of(expression);
    }
    setType(rewriter, place, expression->getType());
    return place;
}

}  // namespace

Place placeBehind(Rewriter& rewriter, Pointer pointer, clang::QualType pointee, const clang::Expr* at) {
    Place place{.steps = std::move(pointer.steps),
                .text = "(*" + pointer.value + ")",
                .at = at,
                .space = spaceOf(pointee),
                .origin = std::move(pointer.origin),
                .needsBounds = true};
    setType(rewriter, place, pointee);
    return place;
}

Place rewritePlace(Rewriter& rewriter, const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
    Place place;
    if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
        place = memberPlace(rewriter, member);
    } else if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(expression)) {
        place = swizzlePlace(rewriter, swizzle);
    } else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
        place = subscriptPlace(rewriter, subscript);
    } else if (unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
        place = dereferenced(rewriter, unary->getSubExpr());
    } else {
        place = rootPlace(rewriter, expression);
    }
    place.at = expression;
    place.origin.targets = rewriter.pointsTo.ofPlace(expression);
    return place;
}

}  // namespace clcheck
