clcheck_library(explain
    SOURCES anchors.cpp evidence.cpp explain.cpp link.cpp regions.cpp search.cpp trial.cpp wording.cpp
            # One file per explanation.
            border.cpp channels_swapped.cpp constant.cpp first_group.cpp float_noise.cpp mirrored.cpp negated.cpp
            never_written.cpp not_finite.cpp offset.cpp other_output.cpp other_sign.cpp other_type.cpp rounded.cpp
            row_pitch.cpp scaled.cpp shifted.cpp tail.cpp transposed.cpp unclamped.cpp wrapped.cpp
    USES clcheck_compare clcheck_model)
set_target_properties(clcheck_explain PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
