#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

bool isScalarLogic(const clang::BinaryOperator* binary) {
    return binary != nullptr && binary->isLogicalOp() && !binary->getType()->isVectorType();
}

void leaveIfRelated(SliceWriter& writer, Scalar type, Operand left, clang::BinaryOperatorKind comparison, Operand right,
                    std::uint32_t label) {
    if (comparison == clang::BO_GT || comparison == clang::BO_GE) {
        std::swap(left, right);
        comparison = clang::BinaryOperator::reverseComparisonOp(comparison);
    }
    const Relation relation = comparison == clang::BO_LT   ? Relation::Less
                              : comparison == clang::BO_LE ? Relation::LessOrEqual
                              : comparison == clang::BO_EQ ? Relation::Equal
                                                           : Relation::NotEqual;
    writer.emit({.op = Op::LeaveIf, .type = type, .a = left, .b = right, .number = label, .relation = relation});
}

/// Pointers into one object are compared by their offsets.
void leaveIfPointersCompare(SliceWriter& writer, const Value& left, clang::BinaryOperatorKind comparison,
                            const Value& right, std::uint32_t label) {
    writer.block([&](std::uint32_t end) {
        writer.block([&](std::uint32_t apart) {
            leaveIfRelated(writer, Scalar::Long, left.parts[0], clang::BO_NE, right.parts[0], apart);
            leaveIfRelated(writer, Scalar::Long, left.parts[1], comparison, right.parts[1], label);
            writer.emit({.op = Op::Leave, .number = end});
        });
        const Operand null = writer.integer(nullObject);
        const bool asksForNull =
            clang::BinaryOperator::isEqualityOp(comparison) && (left.parts[0] == null || right.parts[0] == null);
        // Two arguments may be one buffer.
        const Operand difference = asksForNull ? writer.integer(1) : writer.compute(Op::Unknown, Scalar::Long);
        leaveIfRelated(writer, Scalar::Long, difference, comparison, writer.integer(0), label);
    });
}

void leaveIfCompares(SliceWriter& writer, const clang::BinaryOperator* test, bool wanted, std::uint32_t label) {
    const auto comparison = wanted ? test->getOpcode() : clang::BinaryOperator::negateComparisonOp(test->getOpcode());
    const Value left = lowerLoosely(writer, test->getLHS());
    const Value right = lowerLoosely(writer, test->getRHS());
    if (test->getLHS()->getType()->isPointerType()) {
        leaveIfPointersCompare(writer, left, comparison, right, label);
        return;
    }
    const Scalar type = writer.typeOf(test->getLHS()->getType()).scalar;
    const std::uint32_t check = writer.claim(test, Rule::NegativeCompared);
    const Operand first = tighten(writer, left, type, check).parts[0];
    leaveIfRelated(writer, type, first, comparison, tighten(writer, right, type, check).parts[0], label);
}

/// The comparisons that a variable such as `const bool inside = x < width` stands for, if they still have their values.
const clang::Expr* conditionNamedBy(const KernelCode& code, const clang::Expr* condition) {
    const clang::VarDecl* variable = namedVariable(condition);
    if (!code.isFixed(variable) || isa<clang::ParmVarDecl>(variable)) {
        return nullptr;
    }
    const auto* test = dyn_cast<clang::BinaryOperator>(variable->getInit()->IgnoreParenImpCasts());
    const bool isTest = test != nullptr && (test->isComparisonOp() || test->isLogicalOp());
    const auto mayChange = [&](const clang::Stmt* node) {
        const clang::Expr* place = readPlace(node);
        return isa<clang::CallExpr>(node) || changedPlace(node) != nullptr ||
               (place != nullptr && !(isa<clang::DeclRefExpr>(place) && code.isFixed(namedVariable(place))));
    };
    return isTest && !anyNode(test, mayChange) ? test : nullptr;
}

bool isConjunctionOfBounds(const clang::Expr* condition) {
    const auto* test = dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
    if (test != nullptr && test->getOpcode() == clang::BO_LAnd) {
        return isConjunctionOfBounds(test->getLHS()) && isConjunctionOfBounds(test->getRHS());
    }
    return test != nullptr && test->isRelationalOp() && !anyNode(test, [](const clang::Stmt* node) {
               return dereferencedPointer(node) != nullptr || calledDefinition(node) != nullptr;
           });
}

bool changesByFactor(const KernelCode& code, const clang::Stmt* node, const Loop& loop) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (binary == nullptr) {
        return false;
    }
    const clang::VarDecl* variable = binary->isAssignmentOp() ? namedVariable(binary->getLHS()) : nullptr;
    if (variable == nullptr || code.encloses(loop.body, code.facts(variable).declaration)) {
        return binary->getOpcode() == clang::BO_Shl && constantInteger(code.context(), binary->getLHS()) &&
               !constantInteger(code.context(), binary->getRHS());
    }
    if (variable->getType()->isPointerType()) {
        return binary->getOpcode() == clang::BO_Assign && namedVariable(binary->getRHS()) != nullptr;
    }
    const auto* value = dyn_cast<clang::BinaryOperator>(binary->getRHS()->IgnoreParenImpCasts());
    const auto operation =
        binary->isCompoundAssignmentOp() ? clang::BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
        : value != nullptr && (namedVariable(value->getLHS()) == variable || namedVariable(value->getRHS()) == variable)
            ? value->getOpcode()
            : clang::BO_Assign;
    return variable->getType()->isIntegerType() &&
           (operation == clang::BO_Mul || operation == clang::BO_Div || clang::BinaryOperator::isShiftOp(operation));
}

LoopTraits traitsOfLoop(const KernelCode& code, const clang::Stmt* statement, const Loop& loop) {
    const auto innermostLoop = [&](const clang::Stmt* node) {
        while (!asLoop(node)) {
            node = code.parent(node);
        }
        return node;
    };
    const auto leaves = [&](const clang::Stmt* node) {
        return isa<clang::ReturnStmt>(node) || (isa<clang::BreakStmt>(node) && code.jumpTarget(node) == statement);
    };
    return {.isCounted = !isa<clang::DoStmt>(statement) && loop.condition != nullptr &&
                         isConjunctionOfBounds(loop.condition) && !anyNode(loop.body, leaves),
            .isGeometric = anyNode(statement, [&](const clang::Stmt* node) {
                return changesByFactor(code, node, loop) && innermostLoop(node) == statement &&
                       !code.encloses(loop.start, node);
            })};
}

void lowerLoop(SliceWriter& writer, const clang::Stmt* statement, const Loop& loop) {
    const Exits outer = writer.exits;
    const bool testsLast = isa<clang::DoStmt>(statement);
    lowerStatement(writer, loop.start);
    writer.block([&](std::uint32_t end) {
        writer.loop(traitsOfLoop(writer.code, statement, loop), [&] {
            if (loop.condition != nullptr && !testsLast) {
                leaveIf(writer, loop.condition, false, end);
            }
            writer.block([&](std::uint32_t round) {
                writer.exits.loop = end;
                writer.exits.round = round;
                lowerStatement(writer, loop.body);
            });
            lowerStatement(writer, loop.step);
            if (testsLast) {
                leaveIf(writer, loop.condition, false, end);
            }
        });
    });
    writer.exits = outer;
}

void lowerIf(SliceWriter& writer, const clang::IfStmt* branch) {
    writer.block([&](std::uint32_t end) {
        if (branch->getElse() == nullptr) {
            leaveIf(writer, branch->getCond(), false, end);
            lowerStatement(writer, branch->getThen());
            return;
        }
        writer.block([&](std::uint32_t otherwise) {
            leaveIf(writer, branch->getCond(), false, otherwise);
            lowerStatement(writer, branch->getThen());
            writer.emit({.op = Op::Leave, .number = end});
        });
        lowerStatement(writer, branch->getElse());
    });
}

/// Each label ends a block, and the innermost block chooses which of them to leave.
class SwitchLowering {
public:
    SwitchLowering(SliceWriter& writer, const clang::SwitchStmt* selection) : writer_(writer), selection_(selection) {
        const auto* body = dyn_cast<clang::CompoundStmt>(selection->getBody());
        if (body == nullptr || !writer.code.variablesSkippedBy(selection).empty()) {
            throw Unsupported("a `switch` jumps over a declaration", selection->getBeginLoc());
        }
        for (const clang::Stmt* statement : body->body()) {
            for (; isa<clang::SwitchCase>(statement); statement = cast<clang::SwitchCase>(statement)->getSubStmt()) {
                arms_.push_back({cast<clang::SwitchCase>(statement)});
            }
            if (!arms_.empty()) {
                arms_.back().statements.push_back(statement);
            }
        }
    }

    void write() {
        const Exits outer = writer_.exits;
        writer_.block([&](std::uint32_t end) {
            writer_.exits.loop = end;
            writeArms(arms_.size());
        });
        writer_.exits = outer;
    }

private:
    struct Arm {
        const clang::SwitchCase* head = nullptr;
        std::vector<const clang::Stmt*> statements;
        std::uint32_t label = 0;
    };

    void writeArms(std::size_t count) {
        if (count == 0) {
            choose();
            return;
        }
        writer_.block([&](std::uint32_t label) {
            arms_[count - 1].label = label;
            writeArms(count - 1);
        });
        for (const clang::Stmt* statement : arms_[count - 1].statements) {
            lowerStatement(writer_, statement);
        }
    }

    void choose() {
        const Operand key = lowerValue(writer_, selection_->getCond()).parts[0];
        std::uint32_t otherwise = writer_.exits.loop;
        for (const Arm& arm : arms_) {
            const auto* named = dyn_cast<clang::CaseStmt>(arm.head);
            if (named == nullptr) {
                otherwise = arm.label;
            } else if (named->caseStmtIsGNURange()) {
                throw Unsupported("a `case` has a range", named->getBeginLoc());
            } else {
                const Operand value = lowerValue(writer_, named->getLHS()).parts[0];
                leaveIfRelated(writer_, Scalar::Long, key, clang::BO_EQ, value, arm.label);
            }
        }
        writer_.emit({.op = Op::Leave, .number = otherwise});
    }

    SliceWriter& writer_;
    const clang::SwitchStmt* selection_;
    std::vector<Arm> arms_;
};

void lowerReturn(SliceWriter& writer, const clang::ReturnStmt* exit) {
    if (exit->getRetValue() != nullptr) {
        const Value value = lowerValue(writer, exit->getRetValue());
        for (std::size_t part = 0; part < writer.exits.result.parts.size(); ++part) {
            writer.assign(writer.exits.result.parts[part], value.parts.at(part));
        }
    }
    writer.emit({.op = Op::Leave, .number = writer.exits.function});
}

}  // namespace

void leaveIf(SliceWriter& writer, const clang::Expr* condition, bool wanted, std::uint32_t label) {
    condition = condition->IgnoreParens();
    const auto* binary = dyn_cast<clang::BinaryOperator>(condition);
    const auto* unary = dyn_cast<clang::UnaryOperator>(condition);
    const auto* conversion = dyn_cast<clang::CastExpr>(condition);
    const bool keepsTruth =
        conversion != nullptr && conversion->getCastKind() != clang::CK_LValueToRValue &&
        (conversion->getType()->isBooleanType() || conversion->getSubExpr()->getType()->isBooleanType());
    if (isScalarLogic(binary) && (binary->getOpcode() == clang::BO_LOr) == wanted) {
        leaveIf(writer, binary->getLHS(), wanted, label);
        leaveIf(writer, binary->getRHS(), wanted, label);
    } else if (isScalarLogic(binary)) {
        writer.block([&](std::uint32_t decided) {
            leaveIf(writer, binary->getLHS(), !wanted, decided);
            leaveIf(writer, binary->getRHS(), wanted, label);
        });
    } else if (binary != nullptr && binary->isComparisonOp()) {
        writer.arriveAt(binary);
        leaveIfCompares(writer, binary, wanted, label);
    } else if (unary != nullptr && unary->getOpcode() == clang::UO_LNot) {
        leaveIf(writer, unary->getSubExpr(), !wanted, label);
    } else if (keepsTruth) {
        leaveIf(writer, conversion->getSubExpr(), wanted, label);
    } else if (const clang::Expr* named = conditionNamedBy(writer.code, condition)) {
        const bool wasRepeating = std::exchange(writer.isRepeating, true);
        leaveIf(writer, named, wanted, label);
        writer.isRepeating = wasRepeating;
    } else if (condition->getType()->isPointerType()) {
        leaveIfPointersCompare(writer, lowerValue(writer, condition), wanted ? clang::BO_NE : clang::BO_EQ,
                               {{writer.integer(nullObject), writer.integer(0)}}, label);
    } else {
        const Scalar type = writer.typeOf(condition->getType()).scalar;
        const Operand value = lowerValue(writer, condition).parts[0];
        leaveIfRelated(writer, type, value, wanted ? clang::BO_NE : clang::BO_EQ,
                       isFloating(type) ? writer.real(0) : writer.integer(0), label);
    }
}

void lowerStatement(SliceWriter& writer, const clang::Stmt* statement) {
    if (statement == nullptr || isa<clang::NullStmt>(statement)) {
        return;
    }
    if (const auto mark = writer.rewritten.marks.find(statement); mark != writer.rewritten.marks.end()) {
        writer.emit({.op = Op::Mark, .number = mark->second});
    }
    if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
        lowerLoosely(writer, expression);
    } else if (const auto* compound = dyn_cast<clang::CompoundStmt>(statement)) {
        for (const clang::Stmt* inner : compound->body()) {
            lowerStatement(writer, inner);
        }
    } else if (isa<clang::DeclStmt>(statement)) {
        for (const clang::VarDecl* variable : declaredVariables(statement)) {
            declare(writer, variable);
        }
    } else if (const auto loop = asLoop(statement)) {
        lowerLoop(writer, statement, *loop);
    } else if (const auto* branch = dyn_cast<clang::IfStmt>(statement)) {
        lowerIf(writer, branch);
    } else if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
        SwitchLowering(writer, selection).write();
    } else if (const auto* attributed = dyn_cast<clang::AttributedStmt>(statement)) {
        lowerStatement(writer, attributed->getSubStmt());
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
        lowerReturn(writer, exit);
    } else if (isa<clang::BreakStmt, clang::ContinueStmt>(statement)) {
        writer.emit(
            {.op = Op::Leave, .number = isa<clang::BreakStmt>(statement) ? writer.exits.loop : writer.exits.round});
    } else {
        throw Unsupported(fmt::format("it has a {}", statement->getStmtClassName()), statement->getBeginLoc());
    }
}

Value lowerFunction(SliceWriter& writer, const clang::FunctionDecl* function, const std::vector<Value>& arguments) {
    const Exits outer = std::exchange(writer.exits, {});
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
        bind(writer, parameter, arguments.at(parameter->getFunctionScopeIndex()));
    }
    for (const Scalar type : writer.partTypesOf(function->getReturnType())) {
        writer.exits.result.parts.push_back(writer.newRegister(type));
    }
    writer.block([&](std::uint32_t end) {
        writer.exits.function = end;
        lowerStatement(writer, function->getBody());
        if (!function->getReturnType()->isVoidType()) {
            writer.emit({Op::GiveUp});
        }
    });
    return std::exchange(writer.exits, outer).result;
}

}  // namespace clcheck::slice
