// The objects that a launch knows by their addresses.

#include "compiler/analysis/object_table.hpp"
#include "compiler/analysis/program_variables.hpp"

namespace clcheck {

void ObjectTable::addAddressed(const std::vector<ArgumentFacts>& arguments) {
    std::vector<const clang::VarDecl*> variables;
    if (std::ranges::count(arguments, Addressed::Variable, &ArgumentFacts::addressed) != 0) {
        variables = ProgramVariables(tree_).reachOf(code_.kernel()).variables;
    }
    auto next = variables.begin();
    for (unsigned index = 0; index < arguments.size(); ++index) {
        const Addressed addressed = arguments[index].addressed;
        unsigned id = size();
        if (addressed == Addressed::Variable && next != variables.end()) {
            const clang::VarDecl* variable = *next++;
            add(variable, variable->getNameAsString(), variable->getMostRecentDecl()->getType(),
                tree_.locate(variable->getLocation()));
            for (const clang::VarDecl* declaration : variable->redecls()) {
                ids_[declaration] = id;
            }
        } else if (addressed == Addressed::Blocks) {
            blocks_ = id;
            Object& blocks = add(nullptr, "shared memory", code_.context().VoidTy, {});
            blocks.space = AddressSpace::Global;
            blocks.size = 0;
        } else if (addressed == Addressed::InsideBlock) {
            id = pointees_.at(index);
        } else {
            continue;
        }
        objects_[id].parameter = static_cast<int>(index);
        objects_[id].addressed = addressed;
    }
}

}  // namespace clcheck
