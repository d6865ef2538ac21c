# Included after Kokkos has been found. In Debian's Trilinos 13, Kokkos::kokkos names the wrong folder
# for its headers, while Kokkos_INCLUDE_DIRS names the right one.
if(TARGET trilinos_kokkoscore AND Kokkos_INCLUDE_DIRS)
  set_property(TARGET Kokkos::kokkos PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS})
endif()
