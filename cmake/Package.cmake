# `cmake --install` and `cpack`. Models and profiles are inside the program, so it needs no data folder.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(DIRECTORY impl/pmu TYPE INCLUDE)
set_target_properties(pmuproof_impl PROPERTIES EXPORT_NAME impl)
install(TARGETS pmuproof_impl EXPORT pmuproof INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/pmuproof)
install(EXPORT pmuproof NAMESPACE pmuproof:: FILE pmuproof-impl.cmake DESTINATION ${package_folder})
set(model_folder ${CMAKE_INSTALL_LIBDIR}/pmuproof)
configure_package_config_file(cmake/pmuproof-config.cmake.in package/pmuproof-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS model_folder)
install(FILES ${PROJECT_BINARY_DIR}/package/pmuproof-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pmuproof-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/pmuproof-config-version.cmake DESTINATION ${package_folder})

if(TARGET pmuproof_model)
  set(model_headers ${CMAKE_INSTALL_INCLUDEDIR}/pmuproof)
  install(DIRECTORY model spec DESTINATION ${model_headers} FILES_MATCHING PATTERN *.hpp PATTERN strategies EXCLUDE)
  install(TARGETS pmuproof_model EXPORT pmuproof_model ARCHIVE DESTINATION ${model_folder}
    INCLUDES DESTINATION ${model_headers})
  install(EXPORT pmuproof_model NAMESPACE pmuproof:: FILE pmuproof-model.cmake DESTINATION ${model_folder})
endif()

if(NOT PMUPROOF_TOOL)
  return()
endif()

# A Z3 from outside the system's folders is still found after installing.
set_target_properties(pmuproof PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS pmuproof)
install(FILES ${PROJECT_BINARY_DIR}/pmuproof.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pmuproof authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Checks patches to Linux perf drivers, and answers with a proof or a counterexample.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, git, lld-19, llvm-19, make, bc, flex, bison, libc6-dev, libelf-dev, pkgconf")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-dev, linux-source-6.12")
include(CPack)
