# Included after Kokkos has been found. Trilinos before 14 exports its libraries' own names, and no
# usage requirements.
if(NOT TARGET Kokkos::kokkos)
  add_library(Kokkos::kokkos INTERFACE IMPORTED)
  target_include_directories(Kokkos::kokkos INTERFACE ${Kokkos_INCLUDE_DIRS})
  target_link_libraries(Kokkos::kokkos INTERFACE ${Kokkos_LIBRARIES})
endif()
