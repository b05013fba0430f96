find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

pmuproof_library(model *.cpp)
target_link_libraries(pmuproof_model PUBLIC pmuproof::impl PRIVATE PkgConfig::Z3)

find_package(TBB REQUIRED)
target_link_libraries(pmuproof_model PRIVATE TBB::tbb)

# Vectors never cross a call, so the warning about how they are passed does not apply.
target_compile_options(pmuproof_model PUBLIC -Wno-psabi)
