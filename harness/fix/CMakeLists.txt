clcheck_library(fix_protocol SOURCES protocol/candidate.cpp protocol/messages.cpp USES clcheck_model)
target_link_libraries(clcheck_fix_protocol PRIVATE nlohmann_json::nlohmann_json)

clcheck_library(fix
    SOURCES ask_instrumenter.cpp ask_worker.cpp case_edits.cpp case_sizes.cpp checked_runs.cpp draft.cpp inputs.cpp
            list_candidates.cpp mender.cpp mender_settling.cpp variations.cpp wording.cpp
            objections/coincidences.cpp objections/other_variants.cpp objections/rivals.cpp objections/same_outputs.cpp
            objections/skipped_work.cpp
            patch/patch.cpp patch/unified_diff.cpp patch/user_files.cpp
            screen/batch_search.cpp screen/closeness.cpp screen/screening.cpp screen/switched_source.cpp
            screen/test_bench.cpp
    USES clcheck_fix_protocol clcheck_runner)
