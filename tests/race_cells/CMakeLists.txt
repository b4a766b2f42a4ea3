clcheck_unit_tests(race_cells SOURCES ledger_oracle_test.cpp oracle_test.cpp)
# It tries millions of sequences.
target_compile_options(race_cells_tests PRIVATE -O1 -fno-strict-aliasing)
