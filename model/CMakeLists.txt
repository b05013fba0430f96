find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

pmuproof_library(model *.cpp)
target_precompile_headers(pmuproof_model PRIVATE ${pmuproof_common_headers})
target_link_libraries(pmuproof_model PUBLIC pmuproof::impl PRIVATE PkgConfig::Z3)
# A Z3 from elsewhere may bring a newer C++ library, which GNU ld would look for only in the system's.
target_link_options(pmuproof_model INTERFACE LINKER:--allow-shlib-undefined)

find_package(TBB REQUIRED)
target_link_libraries(pmuproof_model PRIVATE TBB::tbb)

# Vectors never cross a call, so the warning about how they are passed does not apply.
target_compile_options(pmuproof_model PUBLIC -Wno-psabi)
