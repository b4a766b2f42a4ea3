#include "compiler/rewrite/type_names.hpp"

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/value_types.hpp"

namespace clcheck {
namespace {

/// `isNested` is for what lies behind a second pointer, where no conversion makes up for a different address space.
/// There an unnamed space stays unnamed; see Quirk::GenericPointers.
std::string qualifiersOf(const clang::ASTContext& context, clang::QualType type, bool isNested) {
    const AddressSpace unnamed =
        isNested && !context.getLangOpts().OpenCLGenericAddressSpace ? AddressSpace::Private : AddressSpace::Generic;
    std::string qualifiers;
    if (spaceOf(type) != unnamed) {
        qualifiers += fmt::format("__{} ", nameOf(spaceOf(type)));
    }
    return qualifiers + (type.isConstQualified() ? "const " : "") + (type.isVolatileQualified() ? "volatile " : "");
}

std::string baseName(const clang::ASTContext& context, const SourceText& text, clang::QualType type) {
    // Only the typedef's name carries a changed alignment.
    for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<clang::TypedefType>()) {
        if (alias->getDecl()->hasAttr<clang::AlignedAttr>() && alias->getDecl()->getDeclContext()->isFileContext()) {
            return text.nameOf(alias->getDecl());
        }
    }
    if (const auto* atomic = type->getAs<clang::AtomicType>()) {
        return "atomic_" + baseName(context, text, atomic->getValueType());
    }
    if (const auto element = elementTypeOf(context, type)) {
        return element->name();
    }
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        return (record->isUnion() ? "union " : "struct ") + text.nameOf(record);
    }
    if (type->isBooleanType() || type->isEventT()) {
        return type->isEventT() ? "int" : "bool";
    }
    return spellingOf(context, type.getCanonicalType());
}

std::string declarePointee(const clang::ASTContext& context, const SourceText& text, clang::QualType type,
                           const std::string& declarator, bool isNested = false) {
    if (const clang::ArrayType* array = context.getAsArrayType(type)) {
        const auto* sized = dyn_cast<clang::ConstantArrayType>(array);
        const std::string extent = sized == nullptr ? "" : std::to_string(sized->getSize().getZExtValue());
        const std::string inner = declarator.starts_with('*') ? "(" + declarator + ")" : declarator;
        return declarePointee(context, text, array->getElementType(), inner + "[" + extent + "]", isNested);
    }
    if (type->isPointerType()) {
        return declarePointee(context, text, type->getPointeeType(),
                              "* " + qualifiersOf(context, type, isNested) + declarator, true);
    }
    return qualifiersOf(context, type, isNested) + baseName(context, text, type) + " " + declarator;
}

}  // namespace

std::string declare(const clang::ASTContext& context, const SourceText& text, clang::QualType type, std::string name) {
    if (type->isPointerType()) {
        return declarePointee(context, text, type->getPointeeType(), "*" + name);
    }
    if (type->isArrayType()) {
        return declarePointee(context, text, type, name);
    }
    return baseName(context, text, type) + (name.empty() ? "" : " " + std::move(name));
}

const clang::RecordDecl* localRecordIn(clang::QualType type) {
    while (type->isPointerType() || type->isArrayType()) {
        type = clang::QualType(type->getPointeeOrArrayElementType(), 0);
    }
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (record == nullptr || record->getParentFunctionOrMethod() == nullptr) {
        return nullptr;
    }
    while (const auto* outer = dyn_cast<clang::RecordDecl>(record->getLexicalDeclContext())) {
        record = outer;
    }
    return record;
}

}  // namespace clcheck
