clcheck_library(compare
                SOURCES comparison.cpp launch_difference.cpp limits.cpp mismatch_text.cpp reference_args.cpp
                        reference_compiler.cpp reference_runner.cpp reference_view.cpp unwritten.cpp value_grid.cpp
                        python/interpreter.cpp python/python_reference.cpp
                USES clcheck_model clcheck_public)
clcheck_embed(clcheck_compare pythonReferenceHost python/reference_host.py)
