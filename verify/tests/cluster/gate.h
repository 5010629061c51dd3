// A study whose second launch, an outside program, waits for as long as the file "hold" exists.
#pragma once

#include "verify/tests/harness/support.h"

#include <sys/stat.h>

// For scripts in which $0 is Lockstep: starts a command in the background, with Ctrl-C not ignored,
// and waits until the program is at the gate.
#define START(arguments)                                                                           \
    "rm -f waiting; env --default-signal=INT \"$0\" " arguments " & "                              \
    "until [ -e waiting ] || ! kill -0 $!; do sleep 0.1; done; "

static inline void write_gated_study(const char *keys) {
    write_file("gate", "#!/bin/sh\ncd \"${0%%/*}\"\ntouch waiting\n"
                       "while [ -e hold ]; do sleep 0.1; done\necho 'per step: 0.25'\n");
    assert_int_equal(chmod("gate", 0755), 0);
    write_file("hold", "\n");
    write_file("study.ini",
               "[program gate]\nexecutable = ./gate\nstep_seconds = step: (.*)\n"
               "[a]\n" TINY_PROBLEM "instruments.ceilings = no\nbaselines = gate\nrepeats = 2\n%s",
               keys);
}

// A launch that is made again loses its folder's files, this one included.
#define MARK_FIRST_LAUNCH(folder) "(cd " folder "/launches/1.1.1-* && touch kept); "
#define FIRST_LAUNCH_IS_KEPT(folder) "ls " folder "/launches/1.1.1-*/kept"

static inline void shell(int code, const char *script) {
    RUN(code, "sh", "-c", script, LOCKSTEP);
}
