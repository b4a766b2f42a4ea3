include(${PROJECT_SOURCE_DIR}/cmake/Layering.cmake)

# Each folder may use itself and those that are named after it. docs/architecture.md says what they hold.
clcheck_folder(include)
clcheck_folder(core)
clcheck_folder(compiler USES core runtime)
clcheck_folder(diagnose USES core runtime)
clcheck_folder(driver USES core runtime)
clcheck_folder(engine USES core runtime diagnose driver)
clcheck_folder(cases USES core diagnose engine)
clcheck_folder(intercept USES core diagnose driver engine cases)
clcheck_folder(../reports USES core diagnose)
clcheck_folder(tools USES core diagnose driver engine cases intercept reports)
