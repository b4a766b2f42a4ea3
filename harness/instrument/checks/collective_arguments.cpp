// The work-items that broadcasts and shuffles name, and the arguments that a whole team must agree on.

#include "instrument/checks/checks.hpp"
#include "instrument/rewrite/expressions.hpp"
#include "instrument/rewrite/kernel_entry.hpp"

namespace clcheck {
namespace {

/// The plain variable that a value is put into as it is, if any.
const clang::VarDecl* receiverOf(const KernelCode& code, const clang::Expr* value) {
    const clang::Stmt* consumer = code.user(value);
    if (llvm::isa_and_nonnull<clang::CastExpr, clang::AsTypeExpr>(consumer)) {
        return receiverOf(code, cast<clang::Expr>(consumer));
    }
    const clang::VarDecl* receiver = nullptr;
    for (const clang::VarDecl* variable : declaredVariables(consumer)) {
        receiver = code.encloses(variable->getInit(), value) ? variable : receiver;
    }
    const auto* assignment = dyn_cast_or_null<clang::BinaryOperator>(consumer);
    if (assignment != nullptr && assignment->getOpcode() == clang::BO_Assign) {
        receiver = namedVariable(assignment->getLHS());
    }
    return code.isPlainVariable(receiver) ? receiver : nullptr;
}

/// Whether `select` or a product with a truth value may discard the value before anything depends on it.
bool mayBeMasked(const KernelCode& code, const clang::Expr* value) {
    for (const auto* outer = dyn_cast_or_null<clang::Expr>(code.parent(value)); outer != nullptr;
         outer = dyn_cast_or_null<clang::Expr>(code.parent(outer))) {
        const auto* choice = dyn_cast<clang::ConditionalOperator>(outer);
        const auto* product = dyn_cast<clang::BinaryOperator>(outer);
        const auto isTruth = [](const clang::Expr* factor) {
            return factor->IgnoreParenCasts()->isKnownToHaveBooleanValue();
        };
        if (builtinOf(outer).name.ends_with("select") ||
            (choice != nullptr && choice->getCond()->getType()->isVectorType()) ||
            (product != nullptr && product->isMultiplicativeOp() &&
             (isTruth(product->getLHS()) || isTruth(product->getRHS())))) {
            return true;
        }
    }
    return false;
}

bool goesToGlobalMemory(const KernelCode& code, const clang::Expr* value) {
    for (const clang::Stmt* outer = value; llvm::isa_and_nonnull<clang::Expr>(outer); outer = code.parent(outer)) {
        if (const clang::Expr* place = changedPlace(outer)) {
            return spaceOf(place->getType()) == AddressSpace::Global;
        }
    }
    return false;
}

class CollectiveArgumentCheck : public Observer {
public:
    explicit CollectiveArgumentCheck(Rewriter& owner) : Observer(owner) {
        owner.code.forEachNode([&](const clang::Stmt* node) {
            const auto* receiver =
                isShuffle(builtinOf(node)) ? receiverOf(owner.code, cast<clang::Expr>(node)) : nullptr;
            if (receiver != nullptr) {
                shuffles_.push_back({cast<clang::CallExpr>(node), receiver, owner.freshName("stray")});
            }
        });
    }

    void onCollective(Collective& collective) override {
        const std::string& name = collective.builtin.name;
        if (collective.builtin.kind != BuiltinKind::Collective) {
            checkBlockAddress(collective);
        } else if (name.ends_with("broadcast")) {
            for (unsigned index = 1; index < collective.arguments.size(); ++index) {
                checkBroadcastId(collective, index);
            }
        } else if (isShuffle(collective.builtin)) {
            checkShuffle(collective);
        }
    }

    /// A shuffle from nowhere is harmless until its value is used, so a variable that takes it is watched.
    void onValue(const clang::Expr* value, std::string& text) override {
        const clang::Expr* read = shuffles_.empty() ? nullptr : readPlace(value);
        const clang::Expr* changed = shuffles_.empty() ? nullptr : changedPlace(value);
        for (const KeptShuffle& shuffle : shuffles_) {
            Steps steps;
            if (read != nullptr && rootVariable(read) == shuffle.receiver) {
                steps.add(requireSource(shuffle.call, "clc->" + shuffle.field, value));
                text = steps.then(text);
            } else if (changed != nullptr && rootVariable(changed) == shuffle.receiver &&
                       !rewriter.code.encloses(value, shuffle.call)) {
                const std::string held = rewriter.hold(steps, value->getType(), text);
                steps.add(fmt::format("clc->{} = 0", shuffle.field));
                text = steps.then(held);
            }
        }
    }

    void beforeDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        for (const KeptShuffle& shuffle : shuffles_) {
            const bool isReset =
                shuffle.receiver == variable && !rewriter.code.encloses(variable->getInit(), shuffle.call);
            steps.add(isReset ? fmt::format("clc->{} = 0", shuffle.field) : "");
        }
    }

    void setUp(KernelEntry& entry) override {
        for (const KeptShuffle& shuffle : shuffles_) {
            entry.field("uint", shuffle.field, "0");
        }
    }

private:
    struct KeptShuffle {
        const clang::CallExpr* call;
        const clang::VarDecl* receiver;
        std::string field;  ///< The id of the work-item that the variable's value came from.
    };

    /// Intel's shuffles up and down have a second value for what lies beyond the sub-group.
    static bool isShuffle(const Builtin& builtin) {
        return builtin.name.starts_with("sub_group_shuffle") || builtin.name == "intel_sub_group_shuffle" ||
               builtin.name == "intel_sub_group_shuffle_xor";
    }

    /// A call of a built-in without arguments that works even where the user's variable hides its name.
    std::string query(const std::string& name) {
        rewriter.define(fmt::format("CLC_INLINE uint clc_{0}(void) {{ return {0}(); }}", name));
        return "clc_" + name + "()";
    }

    /// Sums and scans shuffle up or down past the end on purpose, and never look at what those work-items make of it.
    std::string requireSource(const clang::CallExpr* shuffle, const std::string& source, const clang::Expr* use) {
        const std::string name = builtinOf(shuffle).name;
        const bool isRelative = name.ends_with("_up") || name.ends_with("_down");
        if (!rewriter.checks(Rule::MissingWorkItem) || mayBeMasked(rewriter.code, use) ||
            (isRelative && !goesToGlobalMemory(rewriter.code, use))) {
            return {};
        }
        const std::string size = query("get_sub_group_size");
        return rewriter.require(source + " < " + size, {.rule = Rule::MissingWorkItem, .operation = name}, shuffle,
                                {"(int)" + source, size});
    }

    void checkShuffle(Collective& collective) {
        const std::string& name = collective.builtin.name;
        std::string source = "(uint)(" + collective.arguments[1].text + ")";
        if (!name.ends_with("shuffle")) {
            const char* operation = name.ends_with("xor") ? " ^ " : (name.ends_with("up") ? " - " : " + ");
            source = query("get_sub_group_local_id") + operation + source;
        }
        const auto kept = std::ranges::find(shuffles_, collective.call, &KeptShuffle::call);
        if (kept != shuffles_.end()) {
            collective.own.add(fmt::format("clc->{} = {}", kept->field, source));
        } else {
            source = rewriter.hold(collective.own, "uint", source);
            collective.own.add(requireSource(collective.call, source, collective.call));
        }
    }

    /// The call then takes work-item 0, since a driver may read any memory for one that does not exist.
    void checkBroadcastId(Collective& collective, unsigned index) {
        const std::string& name = collective.builtin.name;
        Operand& id = collective.arguments[index];
        std::string size = "clc->group_size";
        if (!name.starts_with("work_group")) {
            size = query("get_sub_group_size");
        } else if (collective.arguments.size() > 2) {
            size = rewriter.callBuiltin("get_local_size", "size_t", "uint", std::to_string(index - 1));
        }
        const std::string type = rewriter.typeName(id.type);
        const std::string wanted = rewriter.hold(collective.own, id.type, id.text);
        const std::string exists =
            rewriter.hold(collective.own, "bool",
                          rewriter.require(wanted + " < " + size, {.rule = Rule::MissingWorkItem, .operation = name},
                                           collective.call, {wanted, size}));
        const std::string counts = collective.isOn + " && " + exists;
        if (collective.builtin.team == Team::None) {
            return;
        }
        id.text = fmt::format("({})({})", type,
                              isConstant(rewriter, collective.call->getArg(index))
                                  ? fmt::format("({0}) < {1} ? ({0}) : 0", id.text, size)
                                  : agreeOn(collective, index, wanted, counts));
    }

    /// Gives the largest value of those work-items that count, and reports those that have another.
    std::string agreeOn(Collective& collective, unsigned index, const std::string& value, const std::string& counts) {
        const char* largest = collective.builtin.team == Team::Group ? "work_group_reduce_max" : "sub_group_reduce_max";
        std::string common = rewriter.hold(
            collective.together, "uint",
            rewriter.callBuiltin(largest, "uint", "uint", fmt::format("{} ? (uint){} : 0", counts, value)));
        collective.together.add("clc_spacer()");
        collective.together.add(rewriter.require(fmt::format("!({}) || (uint){} == {}", counts, value, common),
                                                 {.rule = Rule::GroupArguments, .operation = collective.builtin.name},
                                                 collective.call, {std::to_string(index)}));
        return common;
    }

    void checkBlockAddress(Collective& collective) {
        const Origin& origin = collective.blockOrigin;
        const std::string offset = rewriter.hold(collective.own, "size_t", origin.offset.text());
        if (rewriter.checks(Rule::GroupArguments)) {
            const std::string address =
                rewriter.hold(collective.own, "uint", "(uint)(size_t)" + collective.arguments[0].text);
            agreeOn(collective, 0, address, collective.isOn);
        }
        const bool reads = collective.builtin.kind == BuiltinKind::BlockRead;
        const Site site{.rule = Rule::Misaligned,
                        .access = reads ? AccessKind::Read : AccessKind::Write,
                        .operation = collective.builtin.name,
                        .type = "block",
                        .limit = reads ? 4U : 16U};
        if (rewriter.checks(Rule::Misaligned) && !origin.targets.objects.contains(lostObject)) {
            collective.own.add(rewriter.require(fmt::format("{} % {} == 0", offset, site.limit), site, collective.call,
                                                {offset, origin.object}));
        }
    }

    std::vector<KeptShuffle> shuffles_;
};

}  // namespace

std::unique_ptr<Observer> checkCollectiveArguments(Rewriter& rewriter) {
    return std::make_unique<CollectiveArgumentCheck>(rewriter);
}

}  // namespace clcheck
