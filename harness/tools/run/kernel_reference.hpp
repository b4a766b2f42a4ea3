#pragma once

#include <memory>

#include "engine/non_finite/non_finite_outputs.hpp"
#include "engine/rounding/runs_in_double.hpp"
#include "tools/run/kept_builds.hpp"

namespace clcheck {

/// Runs a variant's `referenceVariant` on that variant's inputs, with all checks and then plain. It keeps its builds
/// for further inputs. Its files are read from its own folder, so an edited copy of the case does not change it.
class KernelReference {
public:
    /// `record` gives the settings, and hears of the phases. `search` is that of a ReplayContext.
    KernelReference(const DeviceSession& session, const RunRecord& record, SearchedLaunches* search = nullptr);
    ~KernelReference();

    struct Answer {
        bool isGiven = false;           ///< If not, the findings say why.
        std::vector<Finding> findings;  ///< The reference's own.
        std::vector<Note> notes;        ///< For a mismatch: what the reference is, and how its inputs differ.
        std::map<std::string, std::string> toleranceReasons;  ///< By output, where it has set the tolerance.
    };

    /// Puts the reference's outputs in the `expected` of `recording`, which is that of the variant that it is for.
    /// Throws Error when the reference does not build or does not fit, and cl::Error.
    Answer answer(const Variant& reference, Recording& recording);

    /// The last answer once more, from a run in double; see ReferenceInDouble.
    WideOutputs inDouble(const Variant& reference, const Recording& recording);

    /// For the last answer, to the record of the variant that it is for. Call it last, since the record may end here.
    void addNonFiniteOrigins(const Variant& reference, RunRecord& record);

    /// Its sources, findings and times, as of the last answer.
    [[nodiscard]] const RunResult& result() { return record_.result(); }
    /// For further passes over the last input. Null unless the reference has run.
    [[nodiscard]] const ReplayContext* context() const;

private:
    /// Null when the device cannot run it.
    KeptBuilds* buildsFor(const Variant& reference, const Recording& subject);
    void takeOutputs(const Variant& reference, Recording& recording, Answer& answer);

    const DeviceSession& session_;
    RunRecord record_;
    SearchedLaunches* search_;
    std::map<std::string, std::unique_ptr<KeptBuilds>> builds_;
    KeptBuilds* last_ = nullptr;
    std::vector<NonFiniteValue> nonFinite_;  ///< In the last answer.
};

/// Such as "the variant 'naive'".
std::string nameOfReference(const Variant& reference);

/// For a variant with a `repeatedReference`.
Finding repeatedReferenceFinding(const Variant& variant, const Recording& recording);

/// Adds the answer's findings, and the sources that they are in, to the record of the variant that it is for.
/// The mismatches that it has by then get the notes.
void recordAnswer(KernelReference& reference, const KernelReference::Answer& answer, RunRecord& record);

}  // namespace clcheck
