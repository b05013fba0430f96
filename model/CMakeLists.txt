find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

pmuproof_library(model *.cpp)
target_link_libraries(pmuproof_model PUBLIC pmuproof::impl PRIVATE PkgConfig::Z3)
