foreach(example with_belos with_muelu)
  seidel_add_mpi_program(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE seidel_trilinos)
endforeach()
seidel_add_mpi_program(with_petsc with_petsc.cpp)
target_link_libraries(with_petsc PRIVATE Seidel::petsc)

foreach(ranks 1 2 4)
  seidel_add_mpi_test(example.with_belos ${ranks} with_belos)
  seidel_add_mpi_test(example.with_muelu ${ranks} with_muelu)
  seidel_add_mpi_test(example.with_petsc ${ranks} with_petsc -ksp_type cg -pc_type seidel -pc_seidel_method natural)
  seidel_add_mpi_test(example.with_petsc_in_gamg ${ranks} with_petsc -pc_type gamg -mg_levels_ksp_type richardson
                      -mg_levels_pc_type seidel)
endforeach()
