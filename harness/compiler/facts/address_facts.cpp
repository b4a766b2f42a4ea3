#include "compiler/facts/address_facts.hpp"

#include <algorithm>
#include <span>

namespace clcheck {
namespace {

/// The initialiser, the only assignment, or the only argument.
const clang::Expr* soleDefinition(const KernelCode& code, const clang::VarDecl* variable) {
    if (!code.isPlainVariable(variable) || variable->getType()->isArrayType()) {
        return nullptr;
    }
    const auto& changes = code.facts(variable).changes;
    if (const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable)) {
        const bool isPassedOnce = changes.empty() && !code.isKernelParameter(parameter) &&
                                  code.callsOf(cast<clang::FunctionDecl>(parameter->getDeclContext())).size() == 1;
        return isPassedOnce ? code.argumentsFor(parameter).front() : nullptr;
    }
    if (changes.size() == 1 && !variable->hasInit()) {
        const auto* assignment = dyn_cast<clang::BinaryOperator>(changes.front());
        return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign ? assignment->getRHS() : nullptr;
    }
    return changes.empty() ? variable->getInit() : nullptr;
}

/// What a helper returns, if it has one `return` and the call adds no arithmetic of its own.
const clang::Expr* soleResult(const clang::Expr* value) {
    const clang::FunctionDecl* callee = calledDefinition(value);
    const auto computes = [](const clang::Stmt* node) { return isa<clang::BinaryOperator>(node); };
    if (callee == nullptr || anyNode(value, computes)) {
        return nullptr;
    }
    std::vector<const clang::Expr*> results;
    forEachNode(callee->getBody(), [&](const clang::Stmt* node) {
        if (const auto* exit = dyn_cast<clang::ReturnStmt>(node)) {
            results.push_back(exit->getRetValue());
        }
    });
    return results.size() == 1 ? results.front() : nullptr;
}

bool mentionsVariable(const clang::Stmt* node, const clang::VarDecl* variable) {
    return anyNode(node, [&](const clang::Stmt* inner) {
        return isa<clang::DeclRefExpr>(inner) && namedVariable(cast<clang::Expr>(inner)) == variable;
    });
}

/// The condition of the loop around the access that counts with the variable.
const clang::Expr* boundOfCounter(const KernelCode& code, const clang::VarDecl* variable, const clang::Stmt* access) {
    for (const clang::Stmt* outer = access; outer != nullptr; outer = code.parent(outer)) {
        if (const auto loop = asLoop(outer); loop && mentionsVariable(loop->condition, variable)) {
            return code.facts(variable).changes.empty() ? nullptr : loop->condition;
        }
    }
    return nullptr;
}

/// Walks back from an address through the definitions of its variables, but not through memory.
class AddressReader {
public:
    AddressReader(const KernelPlan& plan, const clang::Expr* access, AccessSketch& sketch)
        : plan_(plan), access_(access), sketch_(sketch) {}

    void read() {
        for (const clang::Expr* operand : addressOperands(access_)) {
            termsOf(operand, nullptr);
        }
        findInclusiveBound();
        addIndices();
    }

private:
    /// The id functions, each with its dimension, that a value adds up.
    using Terms = std::set<std::pair<std::string, std::uint64_t>>;

    [[nodiscard]] Quote quoteOf(const clang::Expr* expression) const {
        return {quotedText(plan_.tree, expression), plan_.tree.locate(expression)};
    }

    Terms termsOfCall(const clang::CallExpr* call, const clang::VarDecl* within) {
        if (const clang::Expr* result = soleResult(call)) {
            return termsOf(result, within);
        }
        const std::string name = builtinOf(call).name;
        if (name == "get_global_id" || name == "get_local_id" || name == "get_group_id") {
            if (!sketch_.idQuery && name != "get_local_id") {
                sketch_.idQuery = quoteOf(call);
            }
            const auto axis = constantInteger(plan_.code.context(), call->getArg(0));
            return axis ? Terms{{name, axis->getLimitedValue()}} : Terms{};
        }
        Terms terms;
        if (name == "mad24" || name == "mul24") {
            for (const clang::Expr* argument : call->arguments()) {
                terms.merge(termsOf(argument, within));
            }
            findRepeatedOffset(terms, call);
        }
        return terms;
    }

    void findRepeatedOffset(const Terms& terms, const clang::Expr* sum) {
        for (const auto& [name, axis] : terms) {
            if (!sketch_.repeatedOffset && name != "get_global_id" && terms.contains({"get_global_id", axis})) {
                sketch_.repeatedOffset = Quote{name, plan_.tree.locate(sum)};
            }
        }
    }

    Terms termsOfBinary(const clang::BinaryOperator* binary, const clang::VarDecl* within) {
        const clang::BinaryOperatorKind operation = binary->getOpcode();
        if (operation == clang::BO_Sub && !sketch_.subtraction) {
            sketch_.subtraction = quoteOf(binary);
        }
        Terms terms = termsOf(binary->getLHS(), within);
        terms.merge(termsOf(binary->getRHS(), within));
        if (operation == clang::BO_Add) {
            findRepeatedOffset(terms, binary);
        }
        return operation == clang::BO_Add || operation == clang::BO_Mul || operation == clang::BO_Shl ? terms : Terms{};
    }

    Terms termsOf(const clang::Expr* value, const clang::VarDecl* within) {
        if (value == nullptr || ++steps_ > mostSteps) {
            return {};
        }
        value = value->IgnoreParenCasts();
        if (const auto* call = dyn_cast<clang::CallExpr>(value)) {
            return termsOfCall(call, within);
        }
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(value)) {
            return termsOfBinary(binary, within);
        }
        const clang::VarDecl* variable = namedVariable(value);
        if (variable == nullptr || variable == within) {
            return {};
        }
        variables_.insert(variable);
        const clang::Expr* definition = soleDefinition(plan_.code, variable);
        // A counter starts as its initialiser.
        const bool isCounter = definition == nullptr && boundOfCounter(plan_.code, variable, access_) != nullptr;
        return termsOf(isCounter ? variable->getInit() : definition, variable);
    }

    /// `i <= n` on the way to the access, or `i > n` on the way past it.
    void findComparison(const clang::Expr* condition, bool leadsToAccess) {
        forEachNode(condition, [&](const clang::Stmt* node) {
            const auto* test = dyn_cast<clang::BinaryOperator>(node);
            if (test == nullptr || sketch_.inclusiveBound) {
                return;
            }
            const bool isLeft = test->getOpcode() == (leadsToAccess ? clang::BO_LE : clang::BO_GT);
            const bool isRight = test->getOpcode() == (leadsToAccess ? clang::BO_GE : clang::BO_LT);
            const clang::Expr* small = isLeft ? test->getLHS() : test->getRHS();
            const clang::Expr* limit = isLeft ? test->getRHS() : test->getLHS();
            // `i <= n - 1` is right, and so is `i <= x` in a sum up to the work-item's own column.
            if ((isLeft || isRight) && isRunning(namedVariable(small)) && !isRunning(namedVariable(limit)) &&
                !isa<clang::BinaryOperator>(limit->IgnoreParenCasts()) && !isZero(limit)) {
                sketch_.inclusiveBound = quoteOf(test);
            }
        });
    }

    [[nodiscard]] bool isZero(const clang::Expr* value) const {
        const auto constant = constantInteger(plan_.code.context(), value);
        return constant && constant->isZero();
    }

    /// A variable of the address that is no mere size.
    [[nodiscard]] bool isRunning(const clang::VarDecl* variable) const {
        return variables_.contains(variable) && !plan_.code.isKernelParameter(variable) &&
               !(plan_.code.isFixed(variable) && variable->hasInit() &&
                 constantInteger(plan_.code.context(), variable->getInit()));
    }

    void findGuardsBefore(const clang::CompoundStmt* block, const clang::Stmt* inner) {
        constexpr int mostStatements = 32;
        int count = 0;
        for (const auto* earlier = block->body_begin(); *earlier != inner && ++count < mostStatements; ++earlier) {
            const auto* branch = dyn_cast<clang::IfStmt>(*earlier);
            if (branch != nullptr && anyNode(branch->getThen(), [](const clang::Stmt* node) {
                    return isa<clang::ReturnStmt, clang::ContinueStmt, clang::BreakStmt>(node);
                })) {
                findComparison(branch->getCond(), false);
            }
        }
    }

    void findInclusiveBound() {
        constexpr int mostLevels = 40;
        const clang::Stmt* inner = access_;
        for (int level = 0; level < mostLevels && plan_.code.parent(inner) != nullptr && !variables_.empty(); ++level) {
            const clang::Stmt* outer = plan_.code.parent(inner);
            if (const auto loop = asLoop(outer)) {
                findComparison(loop->condition, true);
            } else if (const auto* branch = dyn_cast<clang::IfStmt>(outer);
                       branch != nullptr && inner != branch->getCond()) {
                findComparison(branch->getCond(), inner == branch->getThen());
            } else if (const auto* choice = dyn_cast<clang::ConditionalOperator>(outer);
                       choice != nullptr && inner != choice->getCond()) {
                findComparison(choice->getCond(), inner == choice->getTrueExpr());
            } else if (const auto* block = dyn_cast<clang::CompoundStmt>(outer)) {
                findGuardsBefore(block, inner);
            }
            inner = outer;
        }
    }

    /// A bare id or a loaded value is not where the mistake is, so the search stops before those.
    [[nodiscard]] const clang::Expr* computationOf(const clang::Expr* index) const {
        constexpr int mostAliases = 8;
        const clang::Expr* value = index;
        for (int step = 0; step < mostAliases; ++step) {
            const clang::VarDecl* variable = namedVariable(value->IgnoreParenCasts());
            const clang::Expr* definition =
                variable != nullptr ? soleDefinition(plan_.code, variable) : soleResult(value->IgnoreParenCasts());
            if (definition == nullptr) {
                const clang::Expr* bound =
                    variable == nullptr ? nullptr : boundOfCounter(plan_.code, variable, access_);
                return bound != nullptr ? bound : index;
            }
            value = definition->IgnoreParenCasts();
            if (!isa<clang::DeclRefExpr>(value) && soleResult(value) == nullptr) {
                return isa<clang::ArraySubscriptExpr>(value) || builtinOf(value).name.starts_with("get_") ? index
                                                                                                          : value;
            }
        }
        return index;
    }

    void addIndex(const clang::Expr* array, const clang::Expr* index) {
        sketch_.indices.insert(sketch_.indices.begin(), {quotedText(plan_.tree, array), quotedText(plan_.tree, index),
                                                         plan_.tree.locate(computationOf(index))});
    }

    void addIndices() {
        const BuiltinKind kind = builtinOf(access_).kind;
        const std::vector<const clang::Expr*> operands = addressOperands(access_);
        if (kind == BuiltinKind::VectorLoad || kind == BuiltinKind::VectorStore) {
            addIndex(operands.back(), isZero(operands.front()) ? operands.back() : operands.front());
            return;
        }
        const clang::Expr* place = access_;
        if (kind == BuiltinKind::Atomic) {
            const auto* address = dyn_cast<clang::UnaryOperator>(operands.front()->IgnoreParenCasts());
            place = address == nullptr ? nullptr : address->getSubExpr()->IgnoreParens();
        }
        for (; place != nullptr; place = enclosingPlace(place)) {
            if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
                addIndex(subscript->getBase(), subscript->getIdx());
            }
        }
    }

    static constexpr int mostSteps = 100;

    const KernelPlan& plan_;
    const clang::Expr* access_;
    AccessSketch& sketch_;
    std::set<const clang::VarDecl*> variables_;
    int steps_ = 0;
};

void addOperandsOfPlace(const clang::Expr* place, std::vector<const clang::Expr*>& operands) {
    for (; place != nullptr; place = enclosingPlace(place)) {
        if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
            operands.push_back(subscript->getIdx());
        }
        if (const clang::Expr* pointer = dereferencedPointer(place)) {
            operands.push_back(pointer);
        }
    }
}

}  // namespace

std::string quotedText(const SyntaxTree& tree, const clang::Expr* expression) {
    constexpr std::size_t longest = 60;
    std::string text;
    for (const char character : tree.text(expression)) {
        const bool isSpace = character == ' ' || character == '\n' || character == '\t';
        if (text.size() == longest) {
            return text + "...";
        }
        if (!isSpace || (!text.empty() && text.back() != ' ')) {
            text += isSpace ? ' ' : character;
        }
    }
    return text;
}

std::vector<const clang::Expr*> addressOperands(const clang::Expr* access) {
    std::vector<const clang::Expr*> operands;
    const auto* call = dyn_cast<clang::CallExpr>(access);
    const BuiltinKind kind = builtinOf(access).kind;
    if (call == nullptr) {
        addOperandsOfPlace(access, operands);
    } else if (kind == BuiltinKind::VectorLoad || kind == BuiltinKind::VectorStore) {
        operands = {call->getArg(call->getNumArgs() - 2), call->getArg(call->getNumArgs() - 1)};
    } else {
        std::ranges::copy_if(std::span(call->getArgs(), call->getNumArgs()), std::back_inserter(operands),
                             [](const clang::Expr* argument) { return argument->getType()->isPointerType(); });
    }
    return operands;
}

void describeAddress(const KernelPlan& plan, const clang::Expr* access, AccessSketch& sketch) {
    AddressReader(plan, access, sketch).read();
}

}  // namespace clcheck
