#include "tools/fix/screen/guarded_batch.hpp"

#include "tools/fix/ask_instrumenter.hpp"

namespace clcheck::fix {

GuardedBatch guardBatch(const SwitchedSource& source, const std::vector<InstrumentRequest>& programs,
                        const Files& files) {
    GuardedBatch batch;
    while (batch.programs.size() < programs.size()) {
        InstrumentRequest program = programs[batch.programs.size()];
        Files switched;
        for (const auto& [name, text] : files) {
            switched[name] = source.text(name, text, batch.dropped);
        }
        for (const SourceUnit& unit : program.source) {
            switched[unit.path].insert(0, source.prelude());
        }
        program.source = withFiles(program.source, switched);
        EditResponse response = askAboutEdits(program, {.wanted = Wanted::Guards});
        const std::size_t droppedBefore = batch.dropped.size();
        for (const Location& error : response.errors) {
            if (const auto candidate = SwitchedSource::candidateAt(switched[error.file], error.line)) {
                batch.dropped.insert(*candidate);
            }
        }
        if (batch.dropped.size() > droppedBefore) {
            continue;
        }
        if (response.guardedText.empty()) {
            throw Error("Clang refuses the source with the candidates in it");
        }
        // See Quirk::GenericPointers.
        response.options += response.options.find("-cl-std") == std::string::npos ? " -cl-std=CL1.2" : "";
        batch.programs.push_back(std::move(response));
    }
    return batch;
}

}  // namespace clcheck::fix
