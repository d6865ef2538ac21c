# The archive and the .deb hold the headers and the CMake package. The programs are tied to one Kokkos, and stay out.

set(CPACK_GENERATOR TGZ)
find_program(SEIDEL_DPKG dpkg)
if(SEIDEL_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} Seidel library /)
set(CPACK_PACKAGE_FILE_NAME seidel-${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "The Seidel authors")
set(CPACK_PACKAGE_DESCRIPTION "A header-only C++17 library. It needs Kokkos 3.4 or later.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_NAME libseidel-dev)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# Not a dependency, since most users build a Kokkos for their hardware.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libkokkos-dev | libtrilinos-kokkos-dev")
include(CPack)

# The compiled library is tied to one Kokkos too, so it has an archive of its own, which also holds the headers.
if(SEIDEL_BUILD_COMPILED)
  set(name ${CPACK_PACKAGE_NAME}-compiled-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  string(TOLOWER ${name} name)
  file(CONFIGURE OUTPUT CPackCompiledConfig.cmake @ONLY CONTENT [[
include("@PROJECT_BINARY_DIR@/CPackConfig.cmake")
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME @name@)
list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "@PROJECT_BINARY_DIR@" Seidel compiled /)
]])
endif()
