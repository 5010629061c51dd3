add_library(lockstep_prediction STATIC
            costs.c extrapolate.c forecast.c measured.c meshes.c predict.c request.c results_file.c
            series.c step_model.c survey_tool.c surveys.c table.c)
target_link_libraries(lockstep_prediction PUBLIC lockstep_bench lockstep_workload)
add_dependencies(lockstep_prediction survey)
