add_library(lockstep_foam STATIC dictionary.c lexer.c lists.c lookup.c patches.c units.c)
target_link_libraries(lockstep_foam PUBLIC lockstep_base ZLIB::ZLIB)
