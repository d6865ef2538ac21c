# Seidel::petsc: the headers, and the PETSc that pkg-config finds.
if(TARGET Seidel::petsc)
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(SeidelPetsc REQUIRED IMPORTED_TARGET PETSc>=3.18)
add_library(Seidel::petsc INTERFACE IMPORTED)
target_link_libraries(Seidel::petsc INTERFACE Seidel::seidel PkgConfig::SeidelPetsc)

# PETSc may load a Kokkos of its own, as Debian's does. If the program exported its static Kokkos, both would construct
# and destroy the same global objects.
target_link_options(Seidel::petsc INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs=libkokkoscore.a>)
