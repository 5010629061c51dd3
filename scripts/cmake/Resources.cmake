# The target `resources` prints what each kernel of flat-gpu takes on each GPU of LOCKSTEP_DEVICES.

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/resources/heading.txt CONTENT
     "GPU      kernel:line                    registers spilt bytes private bytes\n")
set_property(GLOBAL PROPERTY lockstep_resource_tables ${PROJECT_BINARY_DIR}/resources/heading.txt)

# Sets `command` to the start of a call of scripts/device-code; sources or objects are to follow.
function(lockstep_device_code device table ptxas command)
  lockstep_gpu_flags(${device} compile link)
  set(${command} ${CMAKE_COMMAND} -E env PTXAS=${ptxas} ${PROJECT_SOURCE_DIR}/scripts/device-code
      ${device} ${table} ${CMAKE_C_COMPILER} -O3 ${compile} ${link} PARENT_SCOPE)
endfunction()

# Each object library is linked by itself, so that the work is parallel and incremental.
function(lockstep_list_resources device)
  foreach(target IN LISTS ARGN)
    set(table ${PROJECT_BINARY_DIR}/resources/${target}.txt)
    lockstep_device_code(${device} ${table} "${PTXAS}" command)
    add_custom_command(OUTPUT ${table} COMMAND ${command} $<TARGET_OBJECTS:${target}>
        DEPENDS ${target} $<TARGET_OBJECTS:${target}> ${PROJECT_SOURCE_DIR}/scripts/device-code
        COMMAND_EXPAND_LISTS VERBATIM)
    set_property(GLOBAL APPEND PROPERTY lockstep_resource_tables ${table})
  endforeach()
endfunction()

function(lockstep_add_resources_target)
  get_property(tables GLOBAL PROPERTY lockstep_resource_tables)
  add_custom_target(resources COMMAND ${CMAKE_COMMAND} -E cat ${tables} DEPENDS ${tables} VERBATIM)
endfunction()
