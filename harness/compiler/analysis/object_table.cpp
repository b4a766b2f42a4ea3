#include "compiler/analysis/object_table.hpp"

#include "compiler/analysis/value_types.hpp"

namespace clcheck {
namespace {

constexpr unsigned largestGranule = 128;

}  // namespace

ObjectTable::ObjectTable(const SyntaxTree& tree, const KernelCode& code, const std::vector<ArgumentFacts>& arguments)
    : tree_(tree), code_(code), objects_(2) {
    for (const clang::ParmVarDecl* parameter : code.kernel()->parameters()) {
        pointees_.push_back(size());
        if (parameter->getType()->isPointerType()) {
            Object& object = add(nullptr, parameter->getNameAsString(), parameter->getType()->getPointeeType(),
                                 tree.locate(parameter->getLocation()));
            object.parameter = static_cast<int>(parameter->getFunctionScopeIndex());
            object.size = 0;
            object.isArray = true;
        }
    }
    addAddressed(arguments);
    code.forEachNode([&](const clang::Stmt* node) {
        const auto* expression = dyn_cast<clang::Expr>(node);
        if (isa<clang::DeclRefExpr>(node) && namedVariable(expression) != nullptr) {
            addVariable(namedVariable(expression));
        } else if (isa<clang::StringLiteral>(node)) {
            add(node, tree.text(node), expression->getType(), tree.locate(expression)).space = AddressSpace::Constant;
        } else if (isa<clang::CompoundLiteralExpr>(node) && !expression->getType()->isVectorType()) {
            add(node, "a compound literal", expression->getType(), tree.locate(expression));
        }
    });
}

Object& ObjectTable::add(const void* key, std::string name, clang::QualType type, const Location& location) {
    const clang::ASTContext& context = code_.context();
    ids_[key] = size();
    Object& object = objects_.emplace_back();
    object.name = std::move(name);
    object.space = spaceOf(type);
    object.size = sizeOf(context, type);
    object.element = describeType(context, context.getBaseElementType(type));
    object.isArray = type->isArrayType();
    object.location = location;
    object.granule = largestGranule;
    object.mapGranule = smallestPartOf(context, type);
    return object;
}

void ObjectTable::addVariable(const clang::VarDecl* variable) {
    const clang::QualType type = variable->getType();
    const bool startsWritten =
        isa<clang::ParmVarDecl>(variable) || (variable->hasInit() && !code_.facts(variable).mayLackInitializer);
    const bool needsNoCheck = code_.isPlainVariable(variable) && startsWritten && type->isScalarType();
    if (ids_.contains(variable) || needsNoCheck || type->getBaseElementTypeUnsafe()->isOpenCLSpecificType()) {
        return;
    }
    const clang::VarDecl* definition = variable->getDefinition() != nullptr ? variable->getDefinition() : variable;
    Object& object =
        add(variable, variable->getNameAsString(), definition->getType(), tree_.locate(variable->getLocation()));
    object.variable = variable;
    object.mayBeUnwritten =
        object.space == AddressSpace::Local || (object.space == AddressSpace::Private && !startsWritten);
}

std::optional<unsigned> ObjectTable::ofVariable(const clang::VarDecl* variable) const {
    const auto found = ids_.find(variable);
    return variable == nullptr || found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<unsigned> ObjectTable::ofLiteral(const clang::Expr* literal) const {
    const auto found = ids_.find(static_cast<const clang::Stmt*>(literal));
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

unsigned ObjectTable::ofPointee(const clang::ParmVarDecl* parameter) const {
    return pointees_[parameter->getFunctionScopeIndex()];
}

}  // namespace clcheck
