#include "engine/replay/pass_variables.hpp"

namespace clcheck {

const ProgramState& PassVariables::stateOf(const PlainProgram& program) {
    const auto [entry, isNew] = states_.try_emplace(&program, program.variables);
    if (isNew) {
        entry->second.buildHome(session_->context, session_->device);
    }
    return entry->second;
}

cl::Kernel PassVariables::plainKernel(const PlainProgram& program, const std::string& name) {
    if (!program.variables.mayChange() || program.variables.userNamed(name) == nullptr) {
        return {program.program, name.c_str()};
    }
    if (const auto state = states_.find(&program); state != states_.end()) {
        if (cl::Kernel resident = state->second.plainKernel(name); resident() != nullptr) {
            return resident;
        }
    }
    if (!newBuilds_.contains(&program)) {
        newBuilds_[&program] = buildAgain(program, *session_);
    }
    return {newBuilds_[&program], name.c_str()};
}

}  // namespace clcheck
