# Flags for every target. The floating-point ones are what makes all builds give the same bits.

set(LOCKSTEP_CPU native CACHE STRING "Processor to compile for, as -march takes it; or empty")
option(LOCKSTEP_WERROR "Treat warnings as errors" OFF)
option(LOCKSTEP_UNSAFE_MATH "Compile the kernels with -ffast-math, and give up equal bits" OFF)
option(LOCKSTEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

# Others, such as Intel's and NVIDIA's, reorder arithmetic by default or take other flags.
if(NOT CMAKE_C_COMPILER_ID MATCHES "^(GNU|Clang|CrayClang|AppleClang)$")
  message(FATAL_ERROR "Equal bits need GCC or Clang, not ${CMAKE_C_COMPILER_ID}. Set CC to one; "
                      "on a Cray, load PrgEnv-gnu or PrgEnv-amd. Then configure with --fresh.")
endif()

if(CMAKE_C_COMPILER_VERSION VERSION_LESS 16
   OR (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 19))
  message(FATAL_ERROR "The code is C23, for GCC 16 or Clang 19 and later, but this is ${CMAKE_C_COMPILER_ID} "
                      "${CMAKE_C_COMPILER_VERSION}. Set CC, and configure with --fresh.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
set(user_flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${CMAKE_EXE_LINKER_FLAGS}")
string(APPEND user_flags " ${LOCKSTEP_OFFLOAD_FLAGS}")
set(unsafe_flags
    -Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math
    -ffinite-math-only -fno-signed-zeros -fno-honor-nans -fno-honor-infinities -fapprox-func
    -ffp-contract=fast -ffp-contract=on -ffp-model=fast -ffp-model=aggressive -mfpmath=387
    -fsingle-precision-constant -mdaz-ftz -fdenormal-fp-math=p)
foreach(flag IN LISTS unsafe_flags)
  if(user_flags MATCHES "(^| )${flag}")
    message(FATAL_ERROR "${flag} lets the compiler change results, so variants would no longer "
                        "give the same bits. Remove it from CFLAGS, LDFLAGS or CMAKE_C_FLAGS. "
                        "To see what such flags gain, use -DLOCKSTEP_UNSAFE_MATH=ON.")
  endif()
endforeach()

set(LOCKSTEP_CODE_FLAGS -ffp-contract=off -fno-math-errno)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(cpu_option -march)
  # Without the preference, compilers split each AVX-512 vector in two.
  set(width_flag -mprefer-vector-width=512)
else()
  set(cpu_option -mcpu)
endif()
if(LOCKSTEP_CPU)
  list(APPEND LOCKSTEP_CODE_FLAGS ${cpu_option}=${LOCKSTEP_CPU})
endif()
list(APPEND LOCKSTEP_CODE_FLAGS ${width_flag})
if(LOCKSTEP_SANITIZE)
  list(APPEND LOCKSTEP_CODE_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all
       -fno-omit-frame-pointer -O2 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

# For the time loop's kernels only: the rest relies on infinities, and on exact sums.
set(LOCKSTEP_UNSAFE_FLAGS)
if(LOCKSTEP_UNSAFE_MATH)
  set(LOCKSTEP_UNSAFE_FLAGS -ffast-math -ffp-contract=fast)
  message(WARNING "LOCKSTEP_UNSAFE_MATH: this build's bits will differ from every other's, and it "
                  "may not notice a flow that blows up.")
endif()

add_compile_options(${LOCKSTEP_CODE_FLAGS} -Wall -Wextra -Wconversion -Wshadow
                    $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
set(LOCKSTEP_GENERATED ${PROJECT_BINARY_DIR}/generated)
include_directories(${PROJECT_SOURCE_DIR} ${LOCKSTEP_GENERATED})
