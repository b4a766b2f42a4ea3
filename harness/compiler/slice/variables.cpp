#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

constexpr std::size_t largestTable = 4096;

bool livesInRegisters(const KernelCode& code, const clang::VarDecl* variable) {
    const clang::QualType type = variable->getType();
    const auto isSubscripted = [&](const clang::Expr* use) {
        return isa_and_nonnull<clang::ArraySubscriptExpr>(code.user(use));
    };
    return type->isOpenCLSpecificType() ||
           (code.isPlainVariable(variable) && !type->isArrayType() && !type->isRecordType() &&
            !(type->isVectorType() && std::ranges::any_of(code.facts(variable).uses, isSubscripted)));
}

bool isOnlyAddedTo(const KernelCode& code, const clang::VarDecl* variable) {
    return std::ranges::all_of(code.facts(variable).changes, [](const clang::Expr* change) {
        const auto* binary = dyn_cast<clang::BinaryOperator>(change);
        return binary == nullptr || binary->getOpcode() == clang::BO_AddAssign ||
               binary->getOpcode() == clang::BO_SubAssign;
    });
}

/// Gives the operand of its object; none for a variable that is never named.
Operand declareInMemory(SliceWriter& writer, const clang::VarDecl* variable, bool isWritten) {
    const auto id = writer.plan.objects.ofVariable(variable);
    if (id) {
        writer.emit({.op = Op::Declare, .a = writer.integer(*id), .number = isWritten ? 1U : 0U});
    }
    return id ? writer.integer(*id) : noOperand;
}

bool appendConstants(SliceWriter& writer, const clang::Expr* initializer, clang::QualType type,
                     std::vector<Operand>& table) {
    const auto* array = writer.context.getAsConstantArrayType(type);
    const auto* list = dyn_cast_or_null<clang::InitListExpr>(initializer);
    const bool isZero = initializer == nullptr || isa<clang::ImplicitValueInitExpr>(initializer);
    if (array != nullptr) {
        bool isConstant = isZero || list != nullptr;
        for (unsigned index = 0; isConstant && index < array->getSize().getZExtValue(); ++index) {
            isConstant =
                appendConstants(writer, list != nullptr && index < list->getNumInits() ? list->getInit(index) : nullptr,
                                array->getElementType(), table);
        }
        return isConstant;
    }
    llvm::APFloat real(0.0);
    if (type->isRealFloatingType() && (isZero || initializer->EvaluateAsFloat(real, writer.context))) {
        table.push_back(writer.real(real.convertToDouble()));
        return true;
    }
    const auto whole = isZero ? llvm::APSInt::get(0) : constantInteger(writer.context, initializer);
    if (whole) {
        table.push_back(writer.integer(whole->isSigned() ? Wide{whole->getSExtValue()} : Wide{whole->getZExtValue()}));
    }
    return whole.has_value();
}

}  // namespace

void readTable(SliceWriter& writer, const clang::VarDecl* variable, Object& object) {
    const auto element = elementTypeOf(writer.context, writer.context.getBaseElementType(variable->getType()));
    if (object.isWritten || object.space == AddressSpace::Global || isa<clang::ParmVarDecl>(variable) ||
        !variable->hasInit() || !element || element->lanes != 1 || element->scalar == Scalar::Half ||
        object.size / element->size() > largestTable) {
        return;
    }
    object.tableType = element->scalar;
    if (!appendConstants(writer, variable->getInit(), variable->getType(), object.table)) {
        object.table.clear();
    }
}

Value lowerList(SliceWriter& writer, const clang::InitListExpr* list) {
    Value value;
    for (const clang::Expr* member : list->inits()) {
        // A string or a list within a list may stand for a whole array.
        const bool isText = isa<clang::StringLiteral>(member->IgnoreParens());
        const Value own = isText ? writer.unknown(member->getType()) : lowerValue(writer, member);
        value.parts.insert(value.parts.end(), own.parts.begin(), own.parts.end());
    }
    // Clang lists every member of a struct, and leaves out the end of an array or a vector.
    const std::vector<Scalar> types = writer.partTypesOf(list->getType());
    for (std::size_t part = value.parts.size(); part < types.size(); ++part) {
        value.parts.push_back(isFloating(types[part]) ? writer.real(0) : writer.integer(0));
    }
    value.parts.resize(types.size());
    return value;
}

void bind(SliceWriter& writer, const clang::VarDecl* variable, const Value& value) {
    const std::vector<Scalar> types = writer.partTypesOf(variable->getType());
    if (!livesInRegisters(writer.code, variable)) {
        const Operand object = declareInMemory(writer, variable, true);
        const std::vector<Leaf> leaves = writer.leavesOf(variable->getType());
        for (std::size_t part = 0; object != noOperand && part < leaves.size(); ++part) {
            writer.emit(
                {Op::Keep, types[part], noOperand, object, writer.integer(leaves[part].offset), value.parts.at(part)});
        }
        return;
    }
    Variable bound{value};
    for (std::size_t part = 0; !writer.code.isFixed(variable) && part < types.size(); ++part) {
        bound.value.parts.at(part) = writer.newRegister(types[part], isOnlyAddedTo(writer.code, variable));
        writer.assign(bound.value.parts[part], value.parts[part]);
    }
    writer.variables[variable] = std::move(bound);
}

void declare(SliceWriter& writer, const clang::VarDecl* variable) {
    if (!variable->hasLocalStorage() || spaceOf(variable->getType()) != AddressSpace::Private) {
        return;
    }
    if (writer.code.facts(variable).mayLackInitializer ||
        (variable->hasInit() && anyNode(variable->getInit(), [&](const clang::Stmt* node) {
             return isa<clang::DeclRefExpr>(node) && namedVariable(cast<clang::Expr>(node)) == variable;
         }))) {
        throw Unsupported("a variable may lack its first value", variable->getLocation());
    }
    if (variable->hasInit()) {
        const bool isText = isa<clang::StringLiteral>(variable->getInit()->IgnoreParens());
        bind(writer, variable, isText ? writer.unknown(variable->getType()) : lowerValue(writer, variable->getInit()));
    } else if (livesInRegisters(writer.code, variable)) {
        // As in the checked kernel, it reads as zero. So a loop that sets it knows a range for it.
        Value zero;
        for (const Scalar type : writer.partTypesOf(variable->getType())) {
            zero.parts.push_back(isFloating(type) ? writer.real(0) : writer.integer(0));
        }
        bind(writer, variable, zero);
        const auto id = writer.plan.objects.ofVariable(variable);
        Variable& declared = writer.variables[variable];
        declared.mapCheck = id ? writer.slice.objects[*id].mapCheck : noCheck;
        for (std::size_t part = 0; part < zero.parts.size(); ++part) {
            declared.areSet.push_back(writer.newRegister(Scalar::UChar));
            writer.assign(declared.areSet.back(), writer.integer(0));
        }
    } else {
        declareInMemory(writer, variable, false);
    }
}

}  // namespace clcheck::slice
