include(CMakePackageConfigHelpers)

set(seidel_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/Seidel)
configure_package_config_file(cmake/SeidelConfig.cmake.in SeidelConfig.cmake INSTALL_DESTINATION ${seidel_package_dir})
write_basic_package_version_file(SeidelConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(TARGETS seidel EXPORT SeidelExports)
install(EXPORT SeidelExports NAMESPACE Seidel:: DESTINATION ${seidel_package_dir} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/SeidelConfig.cmake ${PROJECT_BINARY_DIR}/SeidelConfigVersion.cmake
              cmake/SeidelKokkos.cmake cmake/SeidelPetsc.cmake
        DESTINATION ${seidel_package_dir} COMPONENT library)
install(DIRECTORY include/seidel TYPE INCLUDE COMPONENT library)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Seidel COMPONENT library)
